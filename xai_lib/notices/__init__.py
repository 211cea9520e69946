"""Warnings and refusals as records, and the words for them."""
