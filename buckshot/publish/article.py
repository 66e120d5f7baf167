"""Renders one report as HTML: its Markdown, its outputs and its collapsed code."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from typing import Any

import mistune
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from buckshot.draw.markup import div, tag
from buckshot.publish.charts import chart_markup
from buckshot.publish.links import Links
from buckshot.publish.live import LIVE_MARK
from buckshot.publish.prose import Prose, data_url, maths, plain_text
from buckshot.publish.report import Report
from buckshot.publish.running import PLOTLY, WIDGET_VIEW, without_colour

_IMAGE_TYPES = ("image/svg+xml", "image/png", "image/jpeg", "image/gif")
_TITLE = re.compile(r"\A\s*# +(.*?)(?: +#+)? *$", re.MULTILINE)
_COLUMN_GAP = re.compile(r"\S  +\S|[\t|│]")
_SUMMARY_CHARACTERS = 240
_STATIC_NOTE = "A still picture. Its controls work in the notebook."
_LIVE_NOTE = "Editing changes only the editor. The rest of the report stays as it was published."


@dataclass(frozen=True)
class Article:
    """A rendered report. `body` is HTML; the title, summary and headings are plain text.

    `files` holds the local files that it links to, by their names in the site.
    """

    report: Report
    title: str
    summary: str
    headings: list[tuple[str, str]]
    body: str
    files: dict[str, bytes]
    notes: list[str]

    @property
    def is_live(self) -> bool:
        return LIVE_MARK in self.body


def render_article(report: Report, links: Links, prefix: str = "") -> Article:
    """Render a report, reading the files that it links to now. `prefix` is that of `Prose`."""
    prose = Prose(report.path.parent, prefix)
    outputs = _Outputs(prose, report.widget_states)
    title, parts, paragraphs = "", [], []
    for cell in report.cells:
        if cell.cell_type == "code" and cell.source.strip():
            parts.append(div("cell", _collapsed_code(cell.source), outputs.markup(cell.outputs)))
        elif cell.cell_type == "markdown":
            source = cell.source
            if not title and (found := _TITLE.match(source)):
                title, source = _title_text(found[1]), source[found.end() :]
            markup = prose.html(source, cell.get("attachments"))
            paragraphs += re.findall(r"<p>(.*?)</p>", markup, re.DOTALL)
            parts.append(div("prose", markup))
    opening = plain_text(paragraphs[0]) if paragraphs else ""
    body = "\n".join(map(links.rewrite, parts))
    return Article(
        report,
        title or report.path.stem,
        textwrap.shorten(opening, _SUMMARY_CHARACTERS, placeholder="…"),
        prose.headings,
        body,
        links.files,
        [*report.notes, *prose.notes, *links.notes],
    )


def _title_text(heading: str) -> str:
    """Return a heading without its Markdown. Anything that looks like HTML stays as typed."""
    return plain_text(str(mistune.create_markdown(escape=True)(f"# {heading}")))


def _collapsed_code(source: str) -> str:
    coloured = highlight(source, PythonLexer(), HtmlFormatter(nowrap=True))
    return tag("details", "code", tag("summary", "", "Code"), tag("pre", "", coloured))


@dataclass(frozen=True)
class _Outputs:
    """Renders the outputs of cells, each in the richest format that it offers."""

    prose: Prose
    widget_states: Mapping[str, Any]

    def markup(self, outputs: list[Any]) -> str:
        return "".join(div("output", shown) for shown in map(self._render, outputs) if shown)

    def _render(self, output: Mapping[str, Any]) -> str:
        match output["output_type"]:
            case "stream":
                # Progress bars and notices go to stderr, and are not results.
                return _preformatted(output["text"]) if output["name"] == "stdout" else ""
            case "error":
                return _preformatted(f"{output['ename']}: {output['evalue']}")
        return self._render_bundle(output["data"])

    def _render_bundle(self, data: Mapping[str, Any]) -> str:
        if PLOTLY in data:
            return chart_markup(data[PLOTLY])
        if "text/html" in data:
            markup = re.sub(r"<!--outputs of (\w+)-->", self._captured, data["text/html"])
            note = _LIVE_NOTE if LIVE_MARK in markup else _STATIC_NOTE
            return markup + (div("bs-note", note) if WIDGET_VIEW in data else "")
        if "text/markdown" in data:
            return div("prose", self.prose.html(data["text/markdown"]))
        if "text/latex" in data:
            return maths(data["text/latex"].strip().strip("$"), displayed=True)
        text = data.get("text/plain", "")
        for kind in _IMAGE_TYPES:
            if kind in data:
                return f'<img src="{escape(data_url(kind, data[kind]))}" alt="{escape(text)}">'
        return _preformatted(text)

    def _captured(self, found: re.Match[str]) -> str:
        return self.markup(self.widget_states.get(found[1], {}).get("state", {}).get("outputs", []))


def _preformatted(text: str) -> str:
    """Render printed text. Sentences wrap, and text in columns scrolls."""
    shown = without_colour(text).rstrip()
    kind = "" if _COLUMN_GAP.search(shown) else "sentences"
    return tag("pre", kind, escape(shown)) if shown else ""
