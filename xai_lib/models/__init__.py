"""Asking a model, whatever its framework, and reading what a fitted one records."""
