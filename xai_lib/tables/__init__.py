"""Tables: what their columns mean, whom their rows belong to, and what may be told of them."""
