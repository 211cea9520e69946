"""Data cards from rows, bounds or a model, and rows drawn from one."""
