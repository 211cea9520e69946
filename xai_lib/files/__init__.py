"""A table from a file, as people save it, and the named data sets."""
