"""The HTML page that holds a view."""

from html import escape
from importlib import resources
from string import Template


def static_text(*names: str) -> str:
    folder = resources.files(__package__) / "static"
    return "".join((folder / name).read_text("utf-8") for name in names)


def page_html(
    title: str, styles: str, head: str, *, above: str = "", main: str = "", dark: bool = False
) -> str:
    """Return the page, with markup for its `head`, for `main` until the view shows, and `above` it.

    Unless it is `dark`, it follows the system's theme.
    """
    theme = "theme-dark" if dark else ""
    return Template(static_text("page.html")).substitute(
        title=escape(title), styles=styles, head=head, above=above, main=main, theme=theme
    )
