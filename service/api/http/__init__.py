"""What all HTTP routes share, and the server that runs them."""
