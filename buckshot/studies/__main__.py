"""Recompute a stored result: `python -m buckshot.studies NAME`."""

from __future__ import annotations

import argparse
import importlib
import pkgutil
import sys
from collections.abc import Iterator, Sequence

from buckshot import studies
from buckshot.common.errors import BuckshotError
from buckshot.studies.stored import Study, places


def declared(prefix: str = "") -> Iterator[Study]:
    """The studies of every module whose name starts with `prefix`."""
    for module in pkgutil.iter_modules(studies.__path__):
        if module.name.startswith(prefix) and not module.name.startswith("_"):
            members = vars(importlib.import_module(f"{studies.__name__}.{module.name}"))
            yield from (value for value in members.values() if isinstance(value, Study))


def find(name: str) -> Study:
    for study in declared(name.partition("-")[0]):
        if study.name == name:
            return study
    names = ", ".join(sorted({study.name for study in declared()}))
    raise BuckshotError(f"there is no study {name!r}. There are: {names}")


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m buckshot.studies", description="Recompute a notebook's stored result."
    )
    parser.add_argument("name", help="the study, as its stale message or its file names it")
    parser.add_argument("--only-stale", action="store_true", help="keep the parts that still hold")
    parser.add_argument(
        "--ship", action="store_true", help="write into the package, not your data folder"
    )
    options = parser.parse_args(arguments)
    try:
        find(options.name).recompute(ship=options.ship, only_stale=options.only_stale)
    except BuckshotError as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("Stopped. The parts that finished are stored.", file=sys.stderr)
        return 130
    own, shipped = places("studies", options.name)
    print(f"{options.name} is current. New results go to {shipped if options.ship else own}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
