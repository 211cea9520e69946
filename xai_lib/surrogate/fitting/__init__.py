"""From the answers to a tree that may be shown."""
