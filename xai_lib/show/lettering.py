"""Fitting text into a picture. An SVG is drawn before its font is known, so widths are generous."""

import re
from functools import cache
from pathlib import Path

import matplotlib
from fontTools.afmLib import AFM
from fontTools.agl import UV2AGL

_NOT_IN_XML = re.compile("[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


def printable(text: object) -> str:
    return _NOT_IN_XML.sub(" ", str(text))


def width_of(text: str, size: float, bold: bool = False) -> float:
    return size * (1.14 if bold else 1.04) * sum(map(_ems, text))


def wrap(text: str, width: float, size: float, max_lines: int, bold: bool = False) -> list[str]:
    """Lines no wider than `width`, broken at spaces where possible. What is left over becomes …"""
    lines: list[str] = []
    rest = printable(text).strip()
    while rest and len(lines) < max_lines:
        end = 1
        while end < len(rest) and width_of(rest[: end + 1], size, bold) <= width:
            end += 1
        if end < len(rest) and (space := rest.rfind(" ", 1, end + 1)) > end // 2:
            end = space
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    if rest:
        lines[-1] = lines[-1][:-2] + "…"
    return lines or [""]


@cache
def _ems(letter: str) -> float:
    """Arial and Liberation Sans have Helvetica's widths. A letter that it lacks gets a square."""
    metrics, name = _helvetica(), UV2AGL.get(ord(letter), "")
    return metrics[name][1] / 1000 if metrics.has_char(name) else 1.0


@cache
def _helvetica() -> AFM:
    return AFM(Path(matplotlib.get_data_path()) / "fonts" / "pdfcorefonts" / "Helvetica.afm")
