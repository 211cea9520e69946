"""What the site's search needs beyond Sphinx's own index. See also `book/_static/search.js`."""

from pathlib import Path

import numpy as np
from sphinx.search import js_index
from sphinx.search.en import SearchEnglish

from xai_book.accents import without_accents
from xai_lib.storage import write_whole


def index_without_accents(path: Path) -> None:
    """So that "Drobnic" finds Drobnič."""
    index = js_index.loads(path.read_text("utf-8"))
    stem = SearchEnglish({}).stem
    for terms in (index["terms"], index["titleterms"]):
        for word, pages in list(terms.items()):
            plain = without_accents(word)
            if plain != word:
                terms[stem(plain)] = np.union1d(terms.get(stem(plain), pages), pages).tolist()
    write_whole(path, js_index.dumps(index))
