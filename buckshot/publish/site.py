"""Publishes notebooks as a site. Nothing is written until all of them have run."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from buckshot.common import sites, storage
from buckshot.common.errors import BuckshotError
from buckshot.publish import pages
from buckshot.publish.article import render_article
from buckshot.publish.links import Links
from buckshot.publish.report import run_report
from buckshot.publish.running import read_notebook

_COMMAND = "publish"
_HEAD_BYTES = 200


def publish(
    paths: Sequence[Path],
    out: Path,
    *,
    title: str,
    single_file: bool = False,
    cell_seconds: int | None = None,
    tell: Callable[[str], None] = print,
) -> Path:
    """Write the site, and return the page to open. `tell` gets progress and warnings."""
    paths = list({path.resolve(): path for path in paths}.values())
    notebooks = [read_notebook(path) for path in paths]
    names = pages.page_names(paths)
    links = [f"#{name}" if single_file else f"{name}.html" for name in names]
    addresses = {path.resolve(): link for path, link in zip(paths, links, strict=True)}

    # Check the destination before running the notebooks, which can take minutes.
    out_is_file = single_file and out.suffix.lower() in (".html", ".htm")
    if out_is_file:
        _check_page(out)
    else:
        sites.check_folder(out, _COMMAND, [pages.INDEX, *([] if single_file else links)])
    site = None if single_file else sites.enclosing_site(out)

    articles = {}
    for name, path, notebook in zip(names, paths, notebooks, strict=True):
        tell(f"running {path}")
        report = run_report(notebook, path, cell_seconds)
        linked = Links(path.parent, addresses, embed=single_file)
        articles[name] = render_article(report, linked, f"{name}-" if single_file else "")
        for note in articles[name].notes:
            tell(f"warning: {path}: {note}")

    if out_is_file:
        page = pages.single_file(title, articles)
        storage.save_or_rescue(out, lambda path: _write_page(path, page))
        return out
    files: dict[str, str | bytes]
    if single_file:
        files = {pages.INDEX: pages.single_file(title, articles)}
    else:
        files = pages.site_files(title, articles, _address(site / pages.INDEX, out) if site else "")
    is_new = not (out / pages.INDEX).exists()
    storage.save_or_rescue(out, lambda folder: sites.write_folder(folder, _COMMAND, files))
    if site and is_new:
        tell(f"to link the workbench to these reports, run `buckshot site --out {site}` again")
    return out / pages.INDEX


def _address(path: Path, folder: Path) -> str:
    """Return the address of `path` for a page in `folder`."""
    return Path(os.path.relpath(path, folder.resolve())).as_posix()


def _check_page(path: Path) -> None:
    """Raise an error if `path` exists and is not a published page."""
    storage.check_outputs([path])
    if path.is_file():
        with path.open("rb") as file:
            if pages.GENERATOR.encode("ascii") in file.read(_HEAD_BYTES):
                return
    if path.exists():
        raise BuckshotError(f"{path} was not written by publishing: choose another --out")


def _write_page(path: Path, text: str) -> None:
    _check_page(path)
    storage.write_text(path, text)
