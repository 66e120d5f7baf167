"""The options that several commands share, each declared once.

An option that is left out is usually None. `given` drops it, so that the default of the function
that the command calls applies.
"""

from __future__ import annotations

import argparse
import functools
from collections.abc import Callable
from typing import Any

from buckshot.cli import paths
from buckshot.common import settings
from buckshot.common.errors import RulesError
from buckshot.common.jobs.options import read_threads
from buckshot.model import rule_values
from buckshot.model.dealer import BEER_MEMORIES, COINS
from buckshot.model.limits import (
    ADVICE_LIMITS,
    SESSION_LIMITS,
    Limits,
    read_memory,
    read_node_limit,
)
from buckshot.model.opponents import MINIMISER, OPPONENT_NAMES, read_opponent
from buckshot.model.presets import MODES
from buckshot.model.rules import (
    DEALER_FLAGS,
    ITEM_LISTS,
    MAX_RELOADS,
    RULE_FLAGS,
    SPANS,
    Rules,
    read_mode,
    read_reloads,
    read_rules,
)
from buckshot.model.seats import Seat

# A parser, or a group of its options.
Parser = argparse._ActionsContainer

EXAMPLE_POSITION = '"p1=2/4[saw,mg] p2=4/4[beer,cuff] tube=2L3B turn=p1"'

_RULE_METAVARS = {
    "reload_turn": "keep|p1|dealer",
    "med_success": "CHANCE",
    "dealer_coin": "|".join(COINS),
    "dealer_beer_memory": "|".join(BEER_MEMORIES),
    **dict.fromkeys(("saw_survives", "clear_cuffs", "dealer_counts"), "yes|no"),
    **dict.fromkeys(("dealer_stale_list", "dealer_wastes_cigarettes"), "yes|no"),
    **dict.fromkeys(SPANS, "N|A-B"),
    **dict.fromkeys(ITEM_LISTS, "ITEMS"),
}


def add(
    parser: Parser,
    flag: str,
    read: Callable[[str], Any],
    about: str,
    default: object = None,
    metavar: str = "N",
) -> None:
    """Add an option whose value `read` parses. A `default` is added to the help, `about`."""
    about += "" if default is None else f" (default {default})"
    parser.add_argument(flag, type=checked(read), default=default, metavar=metavar, help=about)


def checked(read: Callable[[str], Any]) -> Callable[[str], Any]:
    """Return an argparse `type` that reports the error message of `read`."""

    def convert(text: str) -> Any:
        try:
            return read(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return convert


def given(args: argparse.Namespace, *names: str) -> dict[str, Any]:
    """Return those of the named options that have a value, as keyword arguments."""
    return {name: vars(args)[name] for name in names if vars(args).get(name) is not None}


def add_rules(parser: argparse.ArgumentParser) -> None:
    """Add the options that `rules` reads, except `--charges`."""
    about = "An option overrides the rules file, and the file overrides the mode."
    group = parser.add_argument_group("rules", about)
    add(group, "--mode", read_mode, f"{', '.join(MODES)} (default {Rules.mode})", metavar="MODE")
    group.add_argument(
        "--classic",
        action="store_true",
        help="the classic model, with its fixed deal, instead of the game as shipped",
    )
    group.add_argument(
        "--rules", type=paths.Input, metavar="FILE", help="a JSON file of rule settings"
    )
    for names, listed in ((RULE_FLAGS, group), (DEALER_FLAGS, parser.add_argument_group("dealer"))):
        for name in names:
            flag, read = "--" + name.replace("_", "-"), functools.partial(_read_rule, name)
            add(listed, flag, read, Rules.about(name), metavar=_RULE_METAVARS.get(name, "N"))


def rules(args: argparse.Namespace, default: Rules | None = None) -> Rules:
    """Return the rules file's rules, or else `default`, with the changes that options make."""
    changes = given(args, "mode", *RULE_FLAGS, *DEALER_FLAGS)
    changes |= {"preset": "classic"} if args.classic else {}
    if args.rules is None:
        chosen = Rules.from_dict(read_rules(default).to_dict() | changes)
    else:
        chosen = Rules.load(args.rules, **changes)
    return chosen.replace(**given(args, "charges"))


def _read_rule(name: str, text: str) -> Any:
    try:
        return getattr(Rules.from_dict({name: text}), name)
    except RulesError as error:
        raise RulesError(str(error).removeprefix(f"{name}: ")) from None


def add_search(parser: argparse.ArgumentParser, limits: Limits = ADVICE_LIMITS) -> None:
    """Add the options that `search` reads."""
    group = parser.add_argument_group("search")
    add_opponent(group)
    add_search_limits(group, limits)


def search(args: argparse.Namespace) -> dict[str, Any]:
    return given(args, "opponent", "reloads", "node_limit", "memory")


def add_opponent(parser: Parser) -> None:
    about = (
        f"how the other seats play: {', '.join(OPPONENT_NAMES.values())}, {MINIMISER} (default: by "
        "rules). The dealer follows the game's script, rivals each play for their own win, and the "
        f"minimiser minimises your chance. {MINIMISER} is another name for the minimiser"
    )
    add(parser, "--opponent", read_opponent, about, metavar="NAME")


def add_search_limits(parser: Parser, limits: Limits) -> None:
    """Add `--reloads`, `--node-limit` and `--memory`."""
    usual = f"default {Rules.default_reloads}, or {Rules.classic().default_reloads} if classic"
    about = f"reloads that a search looks through, 0 to {MAX_RELOADS} ({usual})"
    add(parser, "--reloads", read_reloads, about)
    add_node_limit(parser, "a search", limits.node_limit)
    add_memory(parser, limits)


def add_memory(parser: Parser, limits: Limits) -> None:
    add(parser, "--memory", read_memory, "the most memory for each search", limits.memory, "MB")


def add_table(parser: Parser) -> None:
    """Add `--seats`, and `--charges`, which `rules` reads."""
    add(parser, "--seats", settings.whole(2, len(Seat)), "the number of seats, 2 to 4 (default 2)")
    about = "each seat's charges at the start (default: by mode)"
    add(parser, "--charges", rule_values.charges, about, metavar="N|A-B")


def add_round(parser: argparse.ArgumentParser) -> None:
    """Add the options of a single round that is played or watched."""
    add_seed(parser, "the seed (default: a random one, shown at the end)", None)
    add_table(parser)
    add_search(parser, SESSION_LIMITS)
    add_rules(parser)


def add_position(parser: Parser) -> None:
    parser.add_argument("line", nargs="*", metavar="LINE", help="a position, in notation")
    parser.add_argument("--position", nargs="+", metavar="LINE", help="the same, as an option")


def add_resume(parser: Parser, metavar: str, about: str) -> None:
    """Add `--resume`, which is an empty string if it is given with no value."""
    parser.add_argument(
        "--resume", nargs="?", const="", type=paths.Input, metavar=metavar, help=about
    )


def add_out(parser: Parser, about: str, flag: str = "--out") -> None:
    parser.add_argument(flag, type=paths.OutputFile, metavar="FILE", help=about)


def add_job_name(parser: Parser) -> None:
    """Add `--resume NAME`, for a command that runs users' code."""
    about = (
        "keep finished chunks under this name, and reuse those of an interrupted run of that "
        "name. Choose a new name when your code changes"
    )
    parser.add_argument("--resume", metavar="NAME", help=about)


def add_node_limit(parser: Parser, search: str, default: int | None = None) -> None:
    about = (
        f"the states after which {search} falls back on shallower ones, which examine about half "
        "as many again"
    )
    add(parser, "--node-limit", read_node_limit, about, default)


def add_seat(parser: Parser) -> None:
    add(parser, "--seat", Seat.parse, "your seat, p1 to p4", Seat.P1, "SEAT")


def add_seed(parser: Parser, about: str = "the seed", default: int | None = 0) -> None:
    add(parser, "--seed", settings.whole(0, 10**18 - 1), about, default)


def add_threads(parser: Parser) -> None:
    add(parser, "--threads", read_threads, "how many workers to use (default: one for each core)")


def add_json(parser: Parser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON instead of text")
