"""Publishes notebooks as a site. Nothing is written until all of them have run."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from buckshot.common import storage
from buckshot.publish import destination, pages
from buckshot.publish.article import render_article
from buckshot.publish.report import run_report
from buckshot.publish.running import read_notebook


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
        destination.check_file(out)
    else:
        destination.check_folder(out, [pages.INDEX, *([] if single_file else links)])

    articles = {}
    for name, path, notebook in zip(names, paths, notebooks, strict=True):
        tell(f"running {path}")
        report = run_report(notebook, path, cell_seconds)
        articles[name] = render_article(report, addresses, f"{name}-" if single_file else "")
        for note in articles[name].notes:
            tell(f"warning: {path}: {note}")

    if single_file:
        files = {pages.INDEX: pages.single_file(title, articles)}
    else:
        files = pages.site_files(title, articles)
    if out_is_file:
        storage.save_or_rescue(out, lambda path: destination.write_file(path, files[pages.INDEX]))
        return out
    storage.save_or_rescue(out, lambda folder: destination.write_folder(folder, files))
    return out / pages.INDEX
