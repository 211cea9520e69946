"""Whether the copies of the real rows help the tree, by cross-validation on the real rows.

A copy moves each column by itself. Where columns are bound together, as a total is to its parts,
it may break the bond, and the model's answer to it then says little about real rows.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from xai_lib.trees.search import Search

FOLDS = 5
MOST_ROWS = 10_000
STANDARD_ERRORS = 2  # by which the real rows alone must win; they are the noisier guide


def copies_mislead(search: Search, originals: np.ndarray, groups: np.ndarray) -> bool:
    """The search's rows are real ones in these `groups`, and then a copy of each of `originals`."""
    n_real = len(groups)
    groups = pd.factorize(groups)[0]
    if not len(originals) or groups.max() + 1 < 2 * FOLDS:
        return False
    folds = np.concatenate([groups, groups[originals]]) % FOLDS
    quick = replace(search.without_new_pairs, most_rows=MOST_ROWS)
    savings = np.zeros(n_real)
    for fold in range(FOLDS):
        held_out = np.flatnonzero(folds[:n_real] == fold)
        to_fit = np.flatnonzero(folds != fold)
        with_copies = replace(quick, among=to_fit).start()
        real_alone = replace(quick, among=to_fit[to_fit < n_real]).start()
        savings[held_out] = search.data.savings(with_copies, real_alone, held_out.astype(np.uint32))
    saved = np.bincount(groups, savings)
    return bool(saved.mean() > STANDARD_ERRORS * saved.std() / np.sqrt(len(saved)))
