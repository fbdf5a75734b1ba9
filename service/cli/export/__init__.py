"""What `fairtable export` writes. It reads a few matches at a time, so its memory stays flat."""
