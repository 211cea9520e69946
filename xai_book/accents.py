"""Names as people type them in a search box, and as file names keep them."""

import unicodedata


def without_accents(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
