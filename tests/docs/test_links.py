import posixpath
import re

import pytest

from tests.docs.manual import PAGES, ROOT, prose


def links(page):
    """Each link or picture within the project, as (path from the root, anchor)."""
    for written in re.findall(r'\]\(([^)\s]+)\)|src="([^"]+)"', prose(page)):
        path, _, anchor = "".join(written).partition("#")
        if "://" not in path:
            target = posixpath.join(posixpath.dirname(page), path) if path else page
            yield posixpath.normpath(target), anchor


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_somewhere(page):
    broken = [
        (path, anchor)
        for path, anchor in links(page)
        if not (ROOT / path).exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


def test_every_page_that_the_code_names_exists():
    folders = (".ci", "benchmarks", "buckshot", "data", "tests", "widgets")
    files = [*ROOT.glob("*.*"), *(path for name in folders for path in (ROOT / name).rglob("*"))]
    named = {
        (path.relative_to(ROOT).as_posix(), page)
        for path in files
        if path.is_file() and path.suffix in ("", ".css", ".js", ".md", ".py", ".pyi", ".toml")
        for page in re.findall(r"(?<![\w/])docs/[\w/-]+\.md", path.read_text(encoding="utf-8"))
    }
    assert named
    assert sorted((file, page) for file, page in named if page not in PAGES) == []


def test_the_readme_links_every_page():
    assert set(PAGES) - {path for path, _ in links("README.md")} <= {"README.md"}


def test_every_picture_is_shown():
    pictures = {f"docs/images/{file.name}" for file in (ROOT / "docs/images").iterdir()}
    assert pictures <= {path for page in PAGES for path, _ in links(page)}
