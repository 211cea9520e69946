"""How far a tree can be trusted."""
