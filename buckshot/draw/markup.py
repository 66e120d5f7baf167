"""Builds HTML elements from Python values."""

from html import escape

Attribute = str | int | bool | None


def tag(element: str, classes: str = "", /, *children: str, **attributes: Attribute) -> str:
    """Return an element. Attributes are escaped; children are markup, so `escape` their text.

    Underscores in an attribute's name become hyphens. None and False leave the attribute out.
    """
    pairs: dict[str, Attribute] = {"class": classes.strip() or None, **attributes}
    written = "".join(
        f" {name.replace('_', '-')}" + ("" if value is True else f'="{escape(str(value))}"')
        for name, value in pairs.items()
        if value is not None and value is not False
    )
    closing = "" if element == "input" else f"{''.join(children)}</{element}>"
    return f"<{element}{written}>{closing}"


def div(classes: str, /, *children: str, **attributes: Attribute) -> str:
    return tag("div", classes, *children, **attributes)


def text(classes: str, words: object, /) -> str:
    """Return a span of escaped text."""
    return tag("span", classes, escape(str(words)))
