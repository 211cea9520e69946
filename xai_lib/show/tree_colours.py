"""A tree's colours: one for each class, or a scale from its lowest number to its highest."""

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_hex

from xai_lib.phrases import share_in_words
from xai_lib.show.colours import class_colour
from xai_lib.trees.node import Node
from xai_lib.trees.targets import Classes
from xai_lib.trees.tree import Tree

Bands = list[tuple[str, float]]  # colours, each with its share of a ribbon or a bar


class ByClass:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree

    def legend(self) -> list[tuple[str, str]]:
        present = np.flatnonzero(self._shares(self.tree.root))
        return [(class_colour(i), str(self.tree.classes[i])) for i in present]

    def colour(self, node: Node) -> str:
        return class_colour(node.prediction.argmax())

    def ribbon(self, node: Node) -> Bands:
        return [(class_colour(i), share) for i, share in enumerate(self._shares(node)) if share]

    def bar(self, node: Node) -> Bands:
        return [(class_colour(i), share) for i, share in enumerate(node.prediction) if share]

    def in_words(self, node: Node) -> str:
        shares = zip(self.tree.classes, node.prediction, strict=True)
        return ", ".join(f"{label} {share_in_words(share)}" for label, share in shares if share)

    def _shares(self, node: Node) -> np.ndarray:
        return node.counts / node.n_rows if isinstance(node.target, Classes) else node.prediction


class ByValue:
    """A bar's length repeats what its colour says."""

    def __init__(self, tree: Tree) -> None:
        self.tree, leaves = tree, tree.root.leaves()
        self.ends = [pick(leaves, key=lambda leaf: leaf.answer) for pick in (min, max)]

    def legend(self) -> list[tuple[str, str]]:
        ends = zip(("lowest", "highest"), self.ends, strict=True)
        return [(self.colour(leaf), f"{name}: {self.in_words(leaf)}") for name, leaf in ends]

    def colour(self, node: Node) -> str:
        # The middle of viridis, since its ends vanish on a dark and on a white page.
        return to_hex(colormaps["viridis"](0.2 + 0.72 * self._place(node)))

    def ribbon(self, node: Node) -> Bands:
        return [(self.colour(node), 1.0)]

    def bar(self, node: Node) -> Bands:
        return [(self.colour(node), 0.04 + 0.96 * self._place(node))]

    def in_words(self, node: Node) -> str:
        return node.target.in_words(node.answer, self.tree.classes)

    def _place(self, node: Node) -> float:
        return float(np.interp(node.answer, [leaf.answer for leaf in self.ends], [0, 1]))


Colours = ByClass | ByValue


def colours_of(tree: Tree) -> Colours:
    return ByClass(tree) if len(tree.classes) else ByValue(tree)
