"""The subcommands of `fairtable`. Each module defines one, as `command`."""
