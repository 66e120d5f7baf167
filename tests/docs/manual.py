"""Helpers that read the README and the pages under docs/."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = ["README.md", *sorted(p.relative_to(ROOT).as_posix() for p in ROOT.glob("docs/**/*.md"))]

_FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language):
    """Return the page's code blocks in that language."""
    return [code for named, code in _FENCED.findall(read(page)) if named == language]


def prose(page):
    """Return the page without its code blocks."""
    return _FENCED.sub("", read(page))


def section(page, heading):
    """Return the text under a second-level heading."""
    return read(page).split(f"\n## {heading}\n")[1].split("\n## ")[0]


def code_in(text):
    """Return the contents of each inline code span."""
    return re.findall(r"`([^`]+)`", _FENCED.sub("", text))
