"""Reading the README and the pages under docs/."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = ["README.md", *sorted(f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md"))]

_FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language):
    return [code for named, code in _FENCED.findall(read(page)) if named == language]


def prose(page):
    return _FENCED.sub("", read(page))


def section(page, heading):
    """What stands under a second-level heading."""
    return prose(page).split(f"\n## {heading}\n")[1].split("\n## ")[0]


def rows(text):
    """The cells of each table row that starts with code."""
    return [line.strip("|").split("|") for line in text.splitlines() if line.startswith("| `")]


def code_in(text):
    return re.findall(r"`([^`]+)`", text)
