"""The templates in `web/`. They escape every value that is not marked as markup."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from xai_lib.phrases import amount_in_words, share_in_words

WEB = Path(__file__).parent / "web"


def templates_in(*folders: Path) -> Environment:
    templates = Environment(
        loader=FileSystemLoader(folders),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(share=share_in_words, amount=amount_in_words)
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return templates


_TEMPLATES = templates_in(WEB)


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)


def part(name: str, *values: Any) -> Markup:
    """What the macro of this name in `parts.html` makes of the values."""
    return getattr(_TEMPLATES.get_template("parts.html").module, name)(*values)
