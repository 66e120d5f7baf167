"""Builds the files of a site: an index and a page for each report, or all in one file."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from html import escape
from importlib import resources
from pathlib import Path

from plotly.offline import get_plotlyjs

from buckshot import __version__
from buckshot.common.sites import WINDOWS_DEVICES
from buckshot.draw.markup import div, tag, text
from buckshot.draw.theme import stylesheet
from buckshot.publish.article import Article
from buckshot.publish.charts import CHART_MARK

INDEX = "index.html"
GENERATOR = '<meta name="generator" content="buckshot publish">'

_LIBRARY = "plotly.min.js"
# Stops the browser from contacting any other host, whatever a notebook's HTML requests.
_POLICY = "default-src 'self' file: data: blob: 'unsafe-inline' 'unsafe-eval'"
_NAME_CHARACTERS = 80
_MOST_RULES_EXPANDED = 6


def page_names(paths: Sequence[Path]) -> list[str]:
    """Return a unique name for each notebook, safe as a file name and in a URL on any system."""
    names: list[str] = []
    for path in paths:
        letters = unicodedata.normalize("NFKD", path.stem).encode("ascii", "ignore").decode()
        stem = re.sub(r"[^a-z0-9_]+", "-", letters.lower())[:_NAME_CHARACTERS].strip("-")
        name, copies = stem or "report", 1
        while name in {"index", *WINDOWS_DEVICES, *names}:
            copies += 1
            name = f"{stem or 'report'}-{copies}"
        names.append(name)
    return names


def site_files(
    title: str, articles: dict[str, Article], workbench: str = "", runtime: str = ""
) -> dict[str, str | bytes]:
    """Return each file, by name. `articles` is keyed by page name.

    `workbench` is the address of the site that the reports are in, if they are in one.
    `runtime` is the address of the folder that live editors load.
    """
    linked = {f"{name}.html": article for name, article in articles.items()}
    library = tag("script", "", src=_LIBRARY)
    files: dict[str, str | bytes] = {
        name: data for article in articles.values() for name, data in article.files.items()
    }
    if _has_charts(*articles.values()):
        files[_LIBRARY] = get_plotlyjs()
    live = tag("script", "", _static("live.js"), data_runtime=runtime, data_workbench=workbench)
    pages = list(linked.items())
    for at, (file, article) in enumerate(pages):
        links = [
            tag("a", side, text("bs-note", side.title()), escape(other.title), href=address)
            for side, place in (("previous", at - 1), ("next", at + 1))
            if 0 <= place < len(pages)
            for address, other in [pages[place]]
        ]
        body = _header(workbench, title) + tag(
            "main", "", _report(article, tag("nav", "onward", *links))
        )
        scripts = (live if article.is_live else "") + (library if _has_charts(article) else "")
        files[file] = _document(article.title, body, scripts)
    files[INDEX] = _document(title, _header(workbench) + tag("main", "", _index(title, linked)))
    return files


def single_file(title: str, articles: dict[str, Article]) -> str:
    """Return the whole site as one page."""
    parts = [_report(article, name=name) for name, article in articles.items()]
    if len(articles) > 1:
        parts.insert(0, _index(title, {f"#{name}": each for name, each in articles.items()}))
    else:
        [title] = (article.title for article in articles.values())
    library = tag("script", "", get_plotlyjs()) if _has_charts(*articles.values()) else ""
    return _document(title, _header() + tag("main", "", *parts), library)


def _has_charts(*articles: Article) -> bool:
    return any(CHART_MARK in article.body for article in articles)


def _document(title: str, body: str, scripts: str = "") -> str:
    return (
        f'<!doctype html>\n<html lang="en"><head><meta charset="utf-8">{GENERATOR}\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        f'<link rel="icon" href="data:,"><title>{escape(title)}</title>\n'
        f"<style>{stylesheet()}\n{_static('site.css')}</style>\n"
        f"<script>{_static('site.js')}</script></head>\n"
        f'<body class="bs">{body}\n{scripts}</body></html>\n'
    )


def _static(name: str) -> str:
    return (resources.files("buckshot.publish") / "static" / name).read_text(encoding="utf-8")


def _header(workbench: str = "", index_title: str = "") -> str:
    shells = tag("span", "shells", *(tag("i", kind) for kind in ("live", "blank", "live")))
    home = tag("a", "", "Workbench", href=workbench) if workbench else ""
    back = tag("a", "bs-far", escape(index_title), href=INDEX) if index_title else ""
    return tag("header", "bar", shells, tag("b", "", "buckshot"), home, back)


def _index(title: str, articles: dict[str, Article]) -> str:
    cards = (
        tag(
            "a",
            "card",
            tag("h2", "", escape(article.title)),
            tag("p", "", escape(article.summary)),
            text("bs-note", article.report.path.name),
            href=address,
        )
        for address, article in articles.items()
    )
    made = f"Made with buckshot {__version__}. Each report ends with its rules and seeds."
    heading = tag("h1", "", escape(title))
    return tag("section", "index", heading, div("cards", *cards), tag("footer", "", made))


def _report(article: Article, navigation: str = "", name: str | None = None) -> str:
    links = [tag("a", "", escape(label), href=f"#{anchor}") for anchor, label in article.headings]
    contents = tag("nav", "contents", div("", *links), aria_label="Contents") if links else ""
    heading = tag("h1", "", escape(article.title))
    return tag(
        "article", "", contents, heading, article.body, navigation, _provenance(article), id=name
    )


def _provenance(article: Article) -> str:
    report = article.report
    rules = [
        div("", tag("code", "", escape(code)), " ", text("fingerprint", fingerprint))
        for code, fingerprint in report.rules
    ]
    if len(rules) > _MOST_RULES_EXPANDED:
        rules = [tag("details", "", tag("summary", "", f"{len(rules)} rule sets"), *rules)]
    facts = {
        "Notebook": escape(report.path.name),
        "Version": f"buckshot {__version__}",
        "Rules": "".join(rules) or "none",
        "Seeds": escape(", ".join(report.seeds)) or "none",
    }
    rows = (tag("dt", "", name) + tag("dd", "", value) for name, value in facts.items())
    return tag("footer", "", tag("dl", "", *rows))
