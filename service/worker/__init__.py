"""What the server does unasked: lists, bots, clocks and expiry. Any number of workers may run."""
