"""Each published method, under its own name."""
