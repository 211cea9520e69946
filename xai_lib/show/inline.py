"""A picture as part of a web page, where it takes the page's colours and its text can be found."""

import re

import matplotlib.pyplot as plt
from markupsafe import Markup
from matplotlib.figure import Figure

from xai_lib.show.colours import INK
from xai_lib.show.markup import part
from xai_lib.show.plots import as_svg
from xai_lib.trees.tree import Tree

Picture = Figure | Tree | str
SMALLEST_TREE = 0.62  # of its natural size; a narrower screen scrolls the picture instead


def svg_of(picture: Picture, name: str) -> str:
    if isinstance(picture, Figure):
        plt.close(picture)
        return as_svg(picture, name)
    return picture.to_svg() if isinstance(picture, Tree) else picture


def framed(svg: str, alt: str, role: str = "img") -> Markup:
    svg = svg.replace(f": {INK.lower()}", ": currentColor").replace("fill: #ffffff", "fill: none")
    svg = re.sub(r'<g id="[^"]*"', "<g", svg)  # every plot numbers its parts alike
    svg = re.sub(r"\s*\n\s*", " ", svg).replace('role="img"', f'role="{role}"', 1)
    tree = re.match(r'<svg[^>]* width="(\d+)"[^>]*class="xai-tree"', svg)
    widths = (round(int(tree[1]) * SMALLEST_TREE), tree[1]) if tree else None
    return part("frame", svg, alt, widths, role)
