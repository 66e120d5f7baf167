"""Run notebooks and write them as a site that works offline: an index, and a page for each. A
notebook is a program, so publish only those that you trust."""

from __future__ import annotations

import argparse
from pathlib import Path

from buckshot.cli import console, lab, options, paths
from buckshot.common import settings
from buckshot.common.errors import BuckshotError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "notebooks",
        nargs="*",
        type=paths.Input,
        metavar="NOTEBOOK",
        help="a notebook, or a folder of them (default: the numbered ones that `lab` opens)",
    )
    parser.add_argument(
        "--out",
        type=paths.OutputFileOrFolder,
        default="site",
        metavar="DIR",
        help="a new or empty folder, or a site published before (default: site)",
    )
    parser.add_argument(
        "--single-file",
        action="store_true",
        help="write one HTML file: DIR/index.html, or --out itself if that ends in .html",
    )
    parser.add_argument(
        "--live",
        action="store_true",
        help="make the editors work on a web host (needs Node.js and wasm-ld, as `site` does)",
    )
    parser.add_argument("--title", default="Buckshot Roulette reports", help="the index's heading")
    about = "fail if one cell runs for longer (default: no limit)"
    options.add(parser, "--timeout", settings.whole(1, 10**6), about, metavar="SECONDS")


def run(args: argparse.Namespace) -> int:
    from buckshot.publish.site import publish

    named = [path for given in args.notebooks for path in _notebooks_at(Path(given))]
    page = publish(
        named or _notebooks_at(_default_folder(), "[0-9]*.ipynb"),
        Path(args.out),
        title=args.title,
        single_file=args.single_file,
        live=args.live,
        cell_seconds=args.timeout,
        tell=console.complain,
    )
    print(page)
    return 0


def _notebooks_at(path: Path, pattern: str = "*.ipynb") -> list[Path]:
    found = sorted(path.glob(pattern)) if path.is_dir() else [path]
    if not found:
        raise BuckshotError(f"there are no notebooks in {path}")
    return found


def _default_folder() -> Path:
    """Prefer any copies that `lab` made here, which hold the user's edits, to the shipped ones."""
    import buckshot.notebooks

    for folder in (Path(), Path(lab.COPY_FOLDER)):
        if (folder / lab.RECORD_NAME).is_file():
            return folder
    return Path(buckshot.notebooks.__file__).parent
