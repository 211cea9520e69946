"""What is said of an explanation. Saved ones name these kinds, so a kind keeps its name."""

from xai_lib.notices.wording import Wording

WORDINGS: dict[str, Wording] = {}
