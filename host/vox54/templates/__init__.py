"""The templates of the HTML report and of exported files."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jinja2 import Environment


@cache
def _environment() -> "Environment":
    import jinja2  # slow to import, and most commands render nothing

    return jinja2.Environment(
        loader=jinja2.PackageLoader(__name__, "."),
        autoescape=jinja2.select_autoescape(["html.jinja"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def render(name: str, /, **values: object) -> str:
    return _environment().get_template(f"{name}.jinja").render(values)
