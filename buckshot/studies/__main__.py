"""Recompute a stored result: `python -m buckshot.studies NAME`."""

from __future__ import annotations

import argparse
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module

from buckshot import studies
from buckshot.common.errors import BuckshotError
from buckshot.studies.stored import Study, result_paths


def all_studies() -> dict[str, Study]:
    """Return the studies that the modules of this package declare, by name."""
    modules = pkgutil.walk_packages(studies.__path__, f"{studies.__name__}.")
    values = (value for each in modules for value in vars(import_module(each.name)).values())
    return {value.name: value for value in values if isinstance(value, Study)}


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m buckshot.studies", description="Recompute a notebook's stored result."
    )
    parser.add_argument("name", help="the study's name, which is also that of its file")
    parser.add_argument("--only-stale", action="store_true", help="skip the parts that are current")
    parser.add_argument(
        "--ship", action="store_true", help="write into the package, not your data folder"
    )
    options = parser.parse_args(arguments)
    try:
        if options.name not in (known := all_studies()):
            names = ", ".join(sorted(known))
            raise BuckshotError(f"there is no study {options.name!r}. There are: {names}")
        known[options.name].recompute(ship=options.ship, only_stale=options.only_stale)
    except BuckshotError as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("Stopped. The parts that finished are stored.", file=sys.stderr)
        return 130
    own, shipped = result_paths("studies", options.name)
    print(f"{options.name} is current. New results go to {shipped if options.ship else own}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
