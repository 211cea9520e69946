"""What a column of text means: numbers, dates, truth values or categories. It never guesses.

The functions take a column's distinct `cells`, and return a value for each.
"""

import re
import unicodedata
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

# Among numbers and dates these mean "missing". Among words, NA may be Namibia.
BLANKS = {"", "?", "-", "–", "—", "."}
BLANKS |= {"na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none", "\\n"}
_THOUSANDS = r"[1-9]\d{{0,2}}({group}\d{{3}})+"
_LAKHS = r"[1-9]\d?({group}\d\d)+{group}\d{{3}}"
_NUMBER = rf"[-+]?(?=[.,]?\d)(\d+|{_THOUSANDS}|{_LAKHS})?({{mark}}\d*)?([eE][-+]?\d+)?"
NUMBERS = {
    ".": re.compile(_NUMBER.format(mark=r"\.", group="[, ']")),
    ",": re.compile(_NUMBER.format(mark=",", group="[. ']")),
}
_UNGROUPED = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}
_SIGNS = str.maketrans("−\u00a0\u202f’", "-  '")
_TIME = r"([ T,]+\d\d?:\d\d.*)?"
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d?(st|nd|rd|th)?"
YEAR_LAST = r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d\d|\d{4})" + _TIME
DATE = re.compile(
    rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?{_TIME}|{YEAR_LAST}|"
    rf"([a-z]+, )?({_DAY}[-. ]+{_MONTH}|{_MONTH} {_DAY})[-, ]+(\d\d|\d{{4}}){_TIME}",
    re.IGNORECASE,
)
ZONE = re.compile(r":\d\d(?:\.\d+)? ?(Z|UTC|[-+]\d\d:?\d\d)$")
DURATION = re.compile(r"-?\d+ days?( \+?\d\d:\d\d:\d\d(\.\d+)?)?")  # as pandas writes them
FORMULA_ERROR = re.compile(r"#[A-ZÄÖÜ/0]+[!?]|#{3,}|Err:\d+")
SERIAL_DAYS = (36_526, 51_136)  # what a spreadsheet keeps for the years 2000 to 2039


def decimal_marks(cells: Sequence[str]) -> list[str]:
    """The decimal marks with which every cell is a number."""
    known = _bare(_known(cells))
    return [mark for mark, number in NUMBERS.items() if all(map(number.fullmatch, known))]


def as_numbers(name: str, cells: Sequence[str], marks: Sequence[str]) -> np.ndarray:
    known = _bare(_known(cells))
    if len(marks) > 1 and (unclear := [cell for cell in known if "." in cell or "," in cell]):
        raise ValueError(
            f"in column {name!r}, {unclear[0]!r} could have decimals or thousands. "
            "Name the decimal mark: --decimal . or --decimal ,"
        )
    plain = "\n".join(known).translate(_UNGROUPED[marks[0]])
    whole = len(known) == len(cells) and not re.search(r"[^-\d\n]|\d{19}", plain)
    numbers = np.array(list(map(int if whole else float, plain.split())))
    if np.isinf(numbers).any():
        raise ValueError(f"column {name!r} holds infinity.")
    codes: dict[str, str] = {}
    for cell in filter(str.isdecimal, known):
        if (twin := codes.setdefault(cell.lstrip("0"), cell)) != cell:
            raise ValueError(_stray(name, f"both {twin!r} and {cell!r}, which are one number"))
    if (
        whole
        and len(cells) > 5
        and SERIAL_DAYS[0] <= numbers.min() <= numbers.max() <= SERIAL_DAYS[1]
    ):
        warnings.warn(
            f"Column {name!r} is read as numbers, but they could be a spreadsheet's days. "
            "If they are, format the column as dates and save it again.",
            stacklevel=2,
        )
    return numbers if len(known) == len(cells) else _with_gaps(cells, numbers).to_numpy(float)


def as_anything_else(
    name: str, cells: Sequence[str], counts: np.ndarray, day_first: bool | None
) -> pd.Series:
    """`counts` says how many rows hold each of the cells."""
    known = _known(cells)
    if all(cell.lower() in ("true", "false") for cell in known):
        return _with_gaps(cells, [cell.lower() == "true" for cell in known])
    if all(map(DATE.fullmatch, known)):
        return _with_gaps(cells, _as_dates(name, pd.Series(known), day_first))
    if all(map(DURATION.fullmatch, known)):
        return _with_gaps(cells, pd.to_timedelta(known))
    _refuse_nearly_numbers(name, known, counts[[cell.lower() not in BLANKS for cell in cells]])
    usual: dict[str, str] = {}
    for position in np.argsort(-counts, kind="stable"):
        usual.setdefault(_folded(cells[position]), cells[position])
    merged = [cell and usual[_folded(cell)] for cell in cells]
    if merged != list(cells):
        warnings.warn(  # with no example, which could be somebody's name
            f"In column {name!r}, spellings that differ only in case, spacing or a closing full "
            "stop are read as one category. --text keeps them apart.",
            stacklevel=2,
        )
    return as_typed(merged)


def as_typed(cells: Sequence[str]) -> pd.Series:
    return pd.Series([cell or np.nan for cell in cells])


def as_known_categories(cells: Sequence[str], categories: Sequence[Any]) -> pd.Series:
    """The values that a model was trained on, however the file spells them."""
    exact = {str(value): value for value in categories if not pd.isna(value)}
    loose = {_loosely(text): value for text, value in exact.items()}

    def value_of(text: str) -> Any:
        unseen = np.nan if text.lower() in BLANKS else text
        return exact.get(text, loose.get(_loosely(text), unseen))

    return pd.Series(list(map(value_of, cells)), dtype=object).infer_objects()


def _known(cells: Sequence[str]) -> list[str]:
    return [cell for cell in cells if cell.lower() not in BLANKS]


def _with_gaps(cells: Sequence[str], known_values: Any) -> pd.Series:
    places = [i for i, cell in enumerate(cells) if cell.lower() not in BLANKS]
    return pd.Series(known_values).set_axis(places).reindex(range(len(cells)))


def _bare(cells: list[str]) -> list[str]:
    """Numbers without a currency sign, and with one kind of minus and of space."""
    if not re.search(r"[^-0-9.,]", text := "".join(cells)):
        return cells
    if len(currencies := set(text) & set("$€£¥₹")) == 1:
        cells = [re.sub(rf"\s*[{min(currencies)}]\s*", "", cell) for cell in cells]
    return [re.sub(r"^\(([\d.,]+)\)$", r"-\1", cell.translate(_SIGNS)) for cell in cells]


def _loosely(text: str) -> str | float:
    try:
        return float(text)
    except ValueError:
        return _folded(text)


def _folded(text: str) -> str:
    """What is left without case, spacing, a closing full stop, and Unicode's ways to be alike."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).removesuffix(".")


def _stray(name: str, what: str) -> str:
    return f"column {name!r} holds {what}. Mend that, or read it as categories with --text."


def _refuse_nearly_numbers(name: str, known: list[str], counts: np.ndarray) -> None:
    """A few values such as "36 months" or "3+" are categories. Many are a measurement."""
    if any(re.fullmatch(r"[-+]?[\d.,]+ ?%", cell) for cell in known):
        raise ValueError(_stray(name, "percentages, and 5% could be 5 or 0.05"))
    parts = [re.fullmatch(r"[-+]?\d+(?:[.,]\d+)* ?(\D*)", cell) for cell in known]
    tailed = {own[1]: own[0] for own in parts if own and own[1]}
    if all(parts) and len(tailed) == 1 and (len(known) > 20 or min(tailed).endswith("-")):
        example = min(tailed.values())
        raise ValueError(_stray(name, f"numbers with a sign or a unit, such as {example!r}"))
    numeric = [any(own.fullmatch(cell) for own in NUMBERS.values()) for cell in _bare(known)]
    dated = [bool(DATE.fullmatch(cell)) for cell in known]
    for kind, fits, least in (("numbers", numeric, 7), ("dates", dated, 2)):
        odd = [cell for cell, own in zip(known, fits, strict=True) if not own]
        many = sum(fits) >= least and np.mean(fits) > 0.8
        rare = counts[fits].sum() >= 0.98 * counts.sum()
        if any(fits) and (many or rare or all(map(FORMULA_ERROR.fullmatch, odd))):
            odd = odd or [cell for cell in known if not NUMBERS["."].fullmatch(cell)]
            raise ValueError(_stray(name, f"{kind}, but also {odd[0]!r}"))


def _as_dates(name: str, known: pd.Series, day_first: bool | None) -> pd.Series:
    parts = known.str.extract(f"^{YEAR_LAST}$")
    first, second = parts[0].astype(float), parts[1].astype(float)
    if (first > 12).any() and (second > 12).any():
        raise ValueError(f"column {name!r} has dates with the day first and with it second.")
    if (first > 12).any() or (second > 12).any():
        day_first = bool((first > 12).any())
    elif day_first is None and len(unclear := known[first.notna() & (first != second)]):
        raise ValueError(
            f"in column {name!r}, {unclear.iloc[0]!r} could be either of two days. "
            "Add --dates day-first or --dates month-first."
        )
    try:
        halves = [  # pandas would apply `dayfirst` to 2024-01-02 as well
            pd.to_datetime(own, format="mixed", utc=True, dayfirst=bool(year_last and day_first))
            for year_last, own in known.groupby(first.notna())
        ]
    except ValueError as error:
        raise ValueError(f"column {name!r} has an impossible date: {error}") from None
    # Offsets that change with the season do not name their zone, so those times are given in UTC.
    offsets = set(known.str.extract(ZONE)[0].dropna())
    zone = pd.Timestamp(f"2000-01-01 00:00 {min(offsets)}").tz if offsets else None
    return pd.concat(halves).sort_index().dt.tz_convert("UTC" if len(offsets) > 1 else zone)
