"""A match while it is played: following it, checking what the server says, and signing."""
