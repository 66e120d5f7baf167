"""Renders a notebook's Markdown as offline HTML, with maths as MathML and images embedded."""

from __future__ import annotations

import base64
import mimetypes
import re
from collections.abc import Mapping
from html import escape, unescape
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import mistune
from latex2mathml.converter import convert

from buckshot.draw.markup import div, tag
from buckshot.publish.links import ABSOLUTE_URL

# As in pandoc, "$5 or $10" is not maths: no space inside either sign, and no digit after.
_MATHS = (
    r"\$\$(?P<displayed>[\s\S]+?)\$\$"
    r"|\$(?P<inline>[^\s$](?:[^$`]*?[^\s$\\])?)\$(?!\d)"
    r"|(?P<environment>\\begin\{(?P<environment_name>[a-z]+\*?)\}[\s\S]+?"
    r"\\end\{(?P=environment_name)\})"
)
_IMAGE_TAG = re.compile(r"""(<img\b[^>]*?\bsrc=)(["'])(.*?)\2""", re.IGNORECASE)


class Prose(mistune.HTMLRenderer):
    """Renders the Markdown of a notebook in `folder`.

    `prefix` starts each heading's id. `headings` collects the id and text of the second-level ones.
    """

    def __init__(self, folder: Path, prefix: str = "") -> None:
        super().__init__(escape=False)
        self.headings: list[tuple[str, str]] = []
        self.notes: list[str] = []
        self._folder, self._prefix = folder, prefix
        self._attachments: Mapping[str, Mapping[str, str]] = {}
        self._ids: set[str] = set()
        self._markdown = mistune.create_markdown(
            renderer=self, plugins=["table", "strikethrough", "task_lists", "url", "math"]
        )
        self._markdown.inline.register("inline_math", _MATHS, _parse_maths, before="escape")
        self._markdown.inline.specification["inline_math"] = _MATHS

    def html(self, source: str, attachments: Mapping[str, Mapping[str, str]] | None = None) -> str:
        self._attachments = attachments or {}
        return _IMAGE_TAG.sub(self._embedded, str(self._markdown(source)))

    def heading(self, text: str, level: int, **attrs: Any) -> str:
        words = plain_text(text)
        name = self._prefix + words.replace(" ", "-")  # As Jupyter names it, so links still work.
        while name in self._ids:
            name += "-"
        self._ids.add(name)
        if level == 2:
            self.headings.append((name, words))
        return tag(f"h{level}", "", text, id=name)

    def link(self, text: str, url: str, title: str | None = None) -> str:
        if url.startswith("#"):
            return tag("a", "", text, href=f"#{self._prefix}{unquote(unescape(url[1:]))}")
        return super().link(text, url, title)

    def image(self, text: str, url: str, title: str | None = None) -> str:
        if ABSOLUTE_URL.match(url) and not url.startswith(("data:", "attachment:")):
            return super().link(text or escape(url), url, title)
        return f'<img src="{escape(url)}" alt="{escape(plain_text(text))}">'

    def table(self, text: str) -> str:
        return div("wide", tag("table", "", text))

    def block_math(self, text: str) -> str:
        return maths(text, displayed=True)

    def inline_math(self, text: str, displayed: bool = False) -> str:
        return maths(text, displayed=displayed)

    def _embedded(self, found: re.Match[str]) -> str:
        name = unquote(unescape(found[3]))
        if attached := self._attachments.get(name.removeprefix("attachment:")):
            kind, data = next(iter(attached.items()))
            return f'{found[1]}"{escape(data_url(kind, data))}"'
        if ABSOLUTE_URL.match(name):
            return found[0]
        kind = mimetypes.guess_type(name)[0] or ""
        if not kind.startswith("image/") or not (self._folder / name).is_file():
            self.notes.append(f"there is no picture {name}")
            return f'{found[1]}"data:,"'
        data = base64.b64encode((self._folder / name).read_bytes()).decode("ascii")
        return f'{found[1]}"{data_url(kind, data)}"'


def data_url(kind: str, data: str) -> str:
    """Return a `data:` URL for an image as a notebook stores it: in base64, or as SVG text."""
    if data.lstrip().startswith("<"):
        data = base64.b64encode(data.encode("utf-8")).decode("ascii")
    return f"data:{kind};base64,{''.join(data.split())}"


def maths(latex: str, *, displayed: bool) -> str:
    """Return MathML, or the LaTeX source if it cannot be parsed."""
    try:
        return convert(latex, display="block" if displayed else "inline")
    except Exception:  # The converter's errors share no base class.
        return tag("code", "", escape(latex))


def plain_text(markup: str) -> str:
    """Strip the tags from HTML, and collapse its white space."""
    return " ".join(unescape(re.sub(r"<[^>]*>", "", markup)).split())


def _parse_maths(_parser: object, found: re.Match[str], state: mistune.InlineState) -> int:
    latex = found["inline"] or found["displayed"] or found["environment"]
    attributes = {"displayed": not found["inline"]}
    state.append_token({"type": "inline_math", "raw": latex, "attrs": attributes})
    return found.end()
