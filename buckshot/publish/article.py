"""One report as HTML: its prose, its outputs, and its code folded away."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

import mistune
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from buckshot.draw.markup import div, tag
from buckshot.publish.charts import chart_markup
from buckshot.publish.prose import Prose, data_address, maths, plain_text
from buckshot.publish.report import Report
from buckshot.publish.running import PLOTLY, WIDGET_VIEW, without_colour

_PICTURES = ("image/svg+xml", "image/png", "image/jpeg", "image/gif")
_TITLE = re.compile(r"\A\s*# +(.*?)(?: +#+)? *$", re.MULTILINE)
_SUMMARY_CHARACTERS = 240
_STILL = "A still picture. Its controls work in the notebook."


@dataclass(frozen=True)
class Article:
    """`body` is markup. The title, the summary and the headings' words are plain text."""

    report: Report
    title: str
    summary: str
    headings: list[tuple[str, str]]
    body: str
    notes: list[str]


def write_article(report: Report, addresses: Mapping[Path, str], prefix: str = "") -> Article:
    prose = Prose(report.path.parent, addresses, prefix)
    outputs = _Outputs(prose, report.widget_states)
    title, parts, paragraphs = "", [], []
    for cell in report.cells:
        if cell.cell_type == "code" and cell.source.strip():
            parts.append(div("cell", _folded(cell.source), outputs.markup(cell.outputs)))
        elif cell.cell_type == "markdown":
            source = cell.source
            if not title and (found := _TITLE.match(source)):
                title, source = _title_text(found[1]), source[found.end() :]
            markup = prose.html(source, cell.get("attachments"))
            paragraphs += re.findall(r"<p>(.*?)</p>", markup, re.DOTALL)
            parts.append(div("prose", markup))
    opening = plain_text(paragraphs[0]) if paragraphs else ""
    return Article(
        report,
        title or report.path.stem,
        textwrap.shorten(opening, _SUMMARY_CHARACTERS, placeholder="…"),
        prose.headings,
        "\n".join(parts),
        [*report.notes, *prose.notes],
    )


def _title_text(heading: str) -> str:
    """A heading without its emphasis. Anything that looks like HTML stays as it was typed."""
    return plain_text(str(mistune.create_markdown(escape=True)(f"# {heading}")))


def _folded(source: str) -> str:
    coloured = highlight(source, PythonLexer(), HtmlFormatter(nowrap=True))
    return tag("details", "code", tag("summary", "", "Code"), tag("pre", "", coloured))


@dataclass(frozen=True)
class _Outputs:
    prose: Prose
    widget_states: Mapping[str, Any]

    def markup(self, outputs: list[Any]) -> str:
        return "".join(div("output", shown) for shown in map(self._one, outputs) if shown)

    def _one(self, output: Mapping[str, Any]) -> str:
        match output["output_type"]:
            case "stream":
                # Progress bars and notices go to stderr, and are not findings.
                return _printed(output["text"]) if output["name"] == "stdout" else ""
            case "error":
                return _printed(f"{output['ename']}: {output['evalue']}")
        return self._richest(output["data"])

    def _richest(self, data: Mapping[str, Any]) -> str:
        if PLOTLY in data:
            return chart_markup(data[PLOTLY])
        if "text/html" in data:
            markup = re.sub(r"<!--outputs of (\w+)-->", self._captured, data["text/html"])
            return markup + (div("bs-note", _STILL) if WIDGET_VIEW in data else "")
        if "text/markdown" in data:
            return div("prose", self.prose.html(data["text/markdown"]))
        if "text/latex" in data:
            return maths(data["text/latex"].strip().strip("$"), displayed=True)
        words = data.get("text/plain", "")
        for kind in _PICTURES:
            if kind in data:
                return f'<img src="{escape(data_address(kind, data[kind]))}" alt="{escape(words)}">'
        return _printed(words)

    def _captured(self, found: re.Match[str]) -> str:
        return self.markup(self.widget_states.get(found[1], {}).get("state", {}).get("outputs", []))


def _printed(words: str) -> str:
    return tag("pre", "", escape(without_colour(words).rstrip())) if words.strip() else ""
