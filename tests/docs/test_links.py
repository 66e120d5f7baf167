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


def test_the_readme_links_every_page():
    assert set(PAGES) - {path for path, _ in links("README.md")} <= {"README.md"}


def test_every_picture_is_shown():
    pictures = {f"docs/images/{file.name}" for file in (ROOT / "docs/images").iterdir()}
    assert pictures <= {path for page in PAGES for path, _ in links(page)}
