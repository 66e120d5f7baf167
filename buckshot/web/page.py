"""The HTML page that holds a view."""

from html import escape
from importlib import resources
from string import Template


def static_text(*names: str) -> str:
    folder = resources.files(__package__) / "static"
    return "".join((folder / name).read_text("utf-8") for name in names)


def page_html(title: str, styles: str, *, dark: bool = False) -> str:
    """Return the page, which loads `page.js`. Unless `dark`, it follows the system's theme."""
    return Template(static_text("page.html")).substitute(
        title=escape(title), styles=styles, theme="theme-dark" if dark else ""
    )
