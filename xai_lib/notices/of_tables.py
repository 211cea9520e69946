"""What is said of a file or a table."""

from xai_lib.notices.wording import Wording

WORDINGS: dict[str, Wording] = {}
