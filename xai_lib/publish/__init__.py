"""What a notebook calls to write its page, to check its reader, and to carry a key."""
