"""Published ways from a network to a tree, or to rules."""
