"""The options that several commands share, each defined once."""

from __future__ import annotations

import argparse
import contextlib
import dataclasses
import functools
from collections.abc import Callable, Iterator
from typing import Any

from buckshot.cli import console
from buckshot.common import settings
from buckshot.common.errors import RulesError
from buckshot.model.limits import ADVICE_LIMITS, Limits, read_memory
from buckshot.model.opponents import read_opponent
from buckshot.model.presets import MODES
from buckshot.model.rules import MAX_RELOADS, RULE_FLAGS, Rules, read_mode, read_reloads
from buckshot.model.seats import Seat

_FLAG_VALUES = {
    "reload_turn": "keep|p1|dealer",
    "saw_survives": "yes|no",
    "clear_cuffs": "yes|no",
    "items_per_load": "N|A-B",
    "med_success": "CHANCE",
}
_SEARCH_SETTINGS = ("opponent", "reloads", "node_limit", "memory")


def add_rules(parser: argparse.ArgumentParser) -> None:
    """Add the options that `rules` reads."""
    group = parser.add_argument_group("rules", "An option overrides the file, and both the mode.")
    group.add_argument("--mode", type=checked(read_mode), help=f"{', '.join(MODES)} (default don)")
    group.add_argument(
        "--classic",
        action="store_true",
        help="the classic model, with its fixed deal, instead of the game as shipped",
    )
    group.add_argument("--rules", metavar="FILE", help="a JSON file of rule settings")
    for name in RULE_FLAGS:
        group.add_argument(
            "--" + name.replace("_", "-"),
            type=checked(functools.partial(_read_rule, name)),
            metavar=_FLAG_VALUES.get(name, "N"),
            help=Rules.about(name),
        )


def add_search(parser: argparse.ArgumentParser, limits: Limits = ADVICE_LIMITS) -> None:
    """Add the options that `search` reads."""
    group = parser.add_argument_group("search")
    group.add_argument(
        "--opponent",
        type=checked(read_opponent),
        metavar="dealer|solver",
        help="the game's scripted dealer, or seats that minimise your chance (default: by rules)",
    )
    group.add_argument(
        "--reloads",
        type=checked(read_reloads),
        metavar="N",
        help=f"reloads to look through, 0 to {MAX_RELOADS} (default 0, or 2 with --classic)",
    )
    group.add_argument(
        "--node-limit",
        type=checked(settings.whole(1, 10**15)),
        metavar="N",
        help=f"states to examine at most (default {limits.node_limit})",
    )
    add_memory(group, limits)


def add_memory(parser: argparse._ActionsContainer, limits: Limits = ADVICE_LIMITS) -> None:
    parser.add_argument(
        "--memory",
        type=checked(read_memory),
        metavar="MB",
        help=f"megabytes for each search's table at most (default {limits.memory})",
    )


def add_seat(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seat", type=checked(Seat.parse), default=Seat.P1, help="your seat, p1 to p4 (default p1)"
    )


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON instead of text")


def rules(args: argparse.Namespace) -> Rules:
    changes = _given(args, ("mode", *RULE_FLAGS)) | ({"preset": "classic"} if args.classic else {})
    return Rules.from_dict(changes) if args.rules is None else Rules.load(args.rules, **changes)


def memory(args: argparse.Namespace) -> dict[str, Any]:
    return _given(args, ("memory",))


def limits(args: argparse.Namespace, defaults: Limits) -> Limits:
    """Return `defaults` with the limits that were given as options."""
    return dataclasses.replace(defaults, **_given(args, ("node_limit", "memory")))


def search(args: argparse.Namespace) -> dict[str, Any]:
    """Keyword arguments for `advise`. Those not given are left to its defaults."""
    return _given(args, _SEARCH_SETTINGS)


@contextlib.contextmanager
def suggesting_classic(args: argparse.Namespace) -> Iterator[None]:
    """When a search cannot look through a random deal, show the same command with --classic."""
    from buckshot.knowledge.request import DealNotEnumerableError

    try:
        yield
    except DealNotEnumerableError as error:
        if args.classic:
            raise
        words = list(args.argv)
        words.insert(words.index("--") if "--" in words else len(words), "--classic")
        raise RulesError(f"{error}\n  {console.command_line(words)}") from None


def checked(read: Callable[[str], Any]) -> Callable[[str], Any]:
    """An argparse `type` that keeps the reader's own complaint."""

    def convert(text: str) -> Any:
        try:
            return read(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return convert


def _read_rule(name: str, text: str) -> Any:
    try:
        return getattr(Rules.from_dict({name: text}), name)
    except RulesError as error:
        raise RulesError(str(error).removeprefix(f"{name}: ")) from None


def _given(args: argparse.Namespace, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: vars(args)[name] for name in names if vars(args).get(name) is not None}
