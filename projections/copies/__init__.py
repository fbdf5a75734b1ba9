"""Cached copies of the log's streams, of matches' states and of personal text."""
