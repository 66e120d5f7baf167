"""Publishes notebooks as a site. Nothing is written until all of them have run."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from buckshot.common import sites, storage
from buckshot.common.errors import BuckshotError
from buckshot.publish import pages
from buckshot.publish.article import Article, render_article
from buckshot.publish.links import Links
from buckshot.publish.report import run_report
from buckshot.publish.running import read_notebook
from buckshot.web.site.runtime import Runtime, build_runtime

_COMMAND = "publish"
_HEAD_BYTES = 200


def publish(
    paths: Sequence[Path],
    out: Path,
    *,
    title: str,
    single_file: bool = False,
    live: bool = False,
    cell_seconds: int | None = None,
    tell: Callable[[str], None] = print,
) -> Path:
    """Write the site, and return the page to open. `tell` gets progress and warnings."""
    if live and single_file:
        raise BuckshotError(
            "--live cannot go with --single-file: editors load their runtime from a folder"
        )
    paths = list({path.resolve(): path for path in paths}.values())
    notebooks = [read_notebook(path) for path in paths]
    names = pages.page_names(paths)
    links = [f"#{name}" if single_file else f"{name}.html" for name in names]
    addresses = {path.resolve(): link for path, link in zip(paths, links, strict=True)}

    # Whatever else may fail comes before running the notebooks, which can take minutes.
    out_is_file = single_file and out.suffix.lower() in (".html", ".htm")
    if out_is_file:
        _check_page(out)
    else:
        sites.check_folder(out, _COMMAND, [pages.INDEX, *([] if single_file else links)])
    site = None if out_is_file else sites.enclosing_site(out)
    runtime = build_runtime(tell) if live else None

    articles = {}
    for name, path, notebook in zip(names, paths, notebooks, strict=True):
        tell(f"running {path}")
        report = run_report(notebook, path, cell_seconds, live=live)
        linked = Links(path.parent, addresses, embed=single_file)
        articles[name] = render_article(report, linked, f"{name}-" if single_file else "")
        for note in articles[name].notes:
            tell(f"warning: {path}: {note}")

    if out_is_file:
        page = pages.single_file(title, articles)
        storage.save_or_rescue(out, lambda path: _write_page(path, page))
        return out
    if runtime and not any(article.is_live for article in articles.values()):
        tell("warning: no notebook shows an editor, so --live changes nothing")
        runtime = None
    is_new = not (out / pages.INDEX).exists()
    if single_file:
        files = {pages.INDEX: pages.single_file(title, articles)}
        storage.save_or_rescue(out, lambda folder: sites.write_folder(folder, _COMMAND, files))
    else:
        storage.save_or_rescue(out, lambda folder: _write_reports(folder, title, articles, runtime))
    if site and is_new:
        tell(f"to link the workbench to these reports, run `buckshot site --out {site}` again")
    return out / pages.INDEX


def _write_reports(
    folder: Path, title: str, articles: dict[str, Article], runtime: Runtime | None
) -> None:
    """Write the pages, with a copy of the runtime unless a site around them has the same one."""
    site = sites.enclosing_site(folder)
    workbench = _address(site / pages.INDEX, folder) if site else ""
    copy, address, shared = {}, "", []
    if runtime and site and all((site / name).is_file() for name in runtime.paths()):
        address, shared = _address(site / runtime.folder, folder), [runtime.folder]
    elif runtime:
        copy, address = runtime.paths(), runtime.folder
    files = {**copy, **pages.site_files(title, articles, workbench, address)}
    sites.write_folder(folder, _COMMAND, files, shared)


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
