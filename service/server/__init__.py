"""The HTTP server, its probes and its processes."""
