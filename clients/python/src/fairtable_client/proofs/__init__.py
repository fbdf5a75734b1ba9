"""The formulas of docs/record.md, which playing and verifying share. Nothing here waits."""
