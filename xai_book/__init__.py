"""The machinery: it builds the book, runs long experiments, marks, and parses commands."""
