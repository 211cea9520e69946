"""The best pruning of a tree to a number of leaves, by dynamic programming."""

from xai_lib.trees.node import Node

Pruning = tuple["Pruning", ...]  # that of each child; empty for a leaf
Options = dict[int, tuple[float, Pruning]]  # for each number of leaves, the least loss and how


def best_pruning(root: Node, max_leaves: int, leaf_cost: float = 0.0) -> Node:
    """Of the prunings with the least training loss, the smallest. NULL leaves are not counted.

    Each leaf adds `leaf_cost` to the loss.
    """
    options = _prunings(root, max_leaves)
    size = min(options, key=lambda n: (round(options[n][0] + leaf_cost * n, 9), n))
    return _pruned(root, options[size][1])


def _prunings(node: Node, max_leaves: int) -> Options:
    options: Options = {0: (0.0, ())} if node.children else {}
    for child in node.children:
        options = _side_by_side(options, _prunings(child, max_leaves), max_leaves)
    return options | {int(not node.is_null): (node.loss, ())}


def _side_by_side(earlier: Options, child: Options, max_leaves: int) -> Options:
    best: Options = {}
    for n_earlier, (earlier_loss, earlier_prunings) in earlier.items():
        for n_child, (child_loss, child_pruning) in child.items():
            n = n_earlier + n_child
            loss = earlier_loss + child_loss
            if n <= max_leaves and (n not in best or loss < best[n][0]):
                best[n] = loss, (*earlier_prunings, child_pruning)
    return best


def _pruned(node: Node, pruning: Pruning) -> Node:
    if not pruning:
        return node.as_leaf()
    return node.with_children(list(map(_pruned, node.children, pruning)))
