"""Renders the HTML and XML templates in `templates/`."""

from functools import cache
from typing import TYPE_CHECKING

from ceskevety_tui.text.display import escape_for_xml

if TYPE_CHECKING:
    from jinja2 import Environment


@cache
def _create_environment() -> Environment:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    return Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        finalize=_replace_invalid_characters,
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )


def _replace_invalid_characters(value: object) -> object:
    """Apply `escape_for_xml` to a string. The type is kept, so that the output of a macro is not escaped twice."""
    return type(value)(escape_for_xml(value)) if isinstance(value, str) else value


def render_template(name: str, **values: object) -> str:
    """Return the rendered template. Every value is escaped, and its control characters are made visible."""
    return _create_environment().get_template(name).render(values)
