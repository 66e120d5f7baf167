"""RISK, the workbench's second game."""

from __future__ import annotations

import argparse
import contextlib
import dataclasses
import json
import sys
from collections import Counter
from concurrent.futures import Executor
from typing import TYPE_CHECKING

from buckshot.cli import console, options, risk_pages, sampling
from buckshot.common.errors import BuckshotError

if TYPE_CHECKING:
    from buckshot.risk import Match, Rules

# Per agent, so that one that fails every game does not hide the scores among tracebacks.
_FORFEITS_IN_FULL = 3


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the subcommands. Each sets `job` to the function that runs it."""
    parser.set_defaults(job=lambda _: parser.print_help())
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary, add_options in (
        ("match", "play agents against each other, in every seat", _configure_match),
        (
            "play",
            "play on a web page, with any mix of people and agents",
            risk_pages.configure_play,
        ),
        ("view", "step through a logged game on a web page", risk_pages.configure_view),
        ("starters", "copy three agent files to start from", _configure_starters),
    ):
        add_options(
            commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        )


def run(args: argparse.Namespace) -> int:
    return int(args.job(args) or 0)


def add_rules(parser: argparse.ArgumentParser) -> None:
    """Add the options that `rules` reads."""
    presets = ("toolkit", "board-game")
    parser.add_argument("--rules", choices=presets, default="toolkit", help="default toolkit")
    parser.add_argument("--map", metavar="FILE", help="a map, as JSON or the toolkit's zip")


def rules(args: argparse.Namespace) -> Rules:
    from buckshot.risk import Map, Rules

    preset = Rules.toolkit() if args.rules == "toolkit" else Rules.board_game()
    return preset if args.map is None else preset.replace(map=Map.load(args.map))


def _configure_match(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(job=_match)
    parser.epilog = "Agent files are trusted code: each has its own process, but no sandbox."
    add, count = parser.add_argument, sampling.count
    add(
        "players",
        nargs="+",
        metavar="AGENT NAME",
        help="for each of 2 to 8 players: a file, or random, attacker or planner; then a name",
    )
    add(
        "-n",
        "--num",
        type=count(1, 10**6),
        default=5,
        metavar="N",
        help="games in which each player goes first (default 5)",
    )
    add("-w", "--write", action="store_true", help="write each game's log to the folder logs")
    add("--logs", metavar="DIR", help="write the logs to this folder instead")
    add("-v", "--verbose", action="store_true", help="print each action, and what agents print")
    add("--seed", type=count(0, 10**18 - 1), default=0, metavar="N", help="default 0")
    add("--executor", choices=("threads", "processes"), default="threads", help="default threads")
    add("--threads", type=count(1, 1024), metavar="N", help="workers (default: one a core)")
    add("--clock", metavar="SECONDS", help="each player's time for a game (default 600)")
    add("--action-limit", type=count(1, 10**6), metavar="N", help="in a game (default 5000)")
    add(
        "--sitting",
        type=count(1, 10**6),
        metavar="N",
        help="games in each seat for which an agent file keeps its globals (default 25)",
    )
    add("--game", type=count(0, 10**7), metavar="N", help="replay this game alone; the first is 0")
    add_rules(parser)
    options.add_json(parser)


def _match(args: argparse.Namespace) -> None:
    from buckshot.risk import match

    given = {name: vars(args)[name] for name in ("clock", "action_limit", "sitting", "game")}
    # With --json, what -v prints must not end up inside it.
    with (
        _executor(args) as pool,
        contextlib.redirect_stdout(sys.stderr if args.json else sys.stdout),
    ):
        result = match(
            _players(args.players),
            cycles=args.num,
            rules=rules(args),
            seed=args.seed,
            executor=pool,
            threads=args.threads,
            logs=args.logs or ("logs" if args.write else None),
            verbose=args.verbose,
            **{name: value for name, value in given.items() if value is not None},
        )
    result = _with_replay_commands(result, args)
    seen: Counter[str] = Counter()
    for forfeit in result.forfeits:
        seen[forfeit.name] += 1
        brief = f"{forfeit.headline}\nReplay: {forfeit.replay}"
        console.complain(str(forfeit) if seen[forfeit.name] <= _FORFEITS_IN_FULL else brief)
    print(json.dumps(result.to_dict()) if args.json else result.table())
    if (log := result.games[0].log) and not args.json:
        print(f"The logs are in {log.parent}")


def _players(words: list[str]) -> dict[str, str]:
    if len(words) % 2 or len(words) < 4:
        raise BuckshotError(
            "give an agent and then a name for each of 2 to 8 players, as in: "
            "buckshot risk match my_ai.py mine attacker rival"
        )
    agents, names = words[::2], words[1::2]
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        raise BuckshotError(f"two players are called {repeated[0]!r}: each needs its own name")
    return dict(zip(names, agents, strict=True))


def _executor(args: argparse.Namespace) -> contextlib.AbstractContextManager[Executor | None]:
    if args.executor == "threads":
        return contextlib.nullcontext()
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    return ProcessPoolExecutor(args.threads, multiprocessing.get_context("spawn"))


def _with_replay_commands(result: Match, args: argparse.Namespace) -> Match:
    """Return the match with each forfeit's `replay` as a command line instead of Python."""
    games = list(result.games)
    for place, game in enumerate(games):
        if game.forfeit:
            only = ["--game", str(game.number)] if args.game is None else []
            end = args.argv.index("--") if "--" in args.argv else len(args.argv)
            command = console.command_line([*args.argv[:end], *only, *args.argv[end:]])
            games[place] = game._replace(forfeit=dataclasses.replace(game.forfeit, replay=command))
    return dataclasses.replace(result, games=tuple(games))


def _configure_starters(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(job=_starters)
    parser.add_argument("folder", nargs="?", default=".", metavar="DIR", help="default: this one")


def _starters(args: argparse.Namespace) -> None:
    from pathlib import Path

    from buckshot.risk.toolkit.starters import STARTERS, copy_starters

    copied = copy_starters(args.folder)
    paths = [Path(args.folder, name) for name in STARTERS]
    for path in paths:
        print(f"Wrote {path}" if path in copied else f"Kept your {path}")
    example = ["risk", "match", str(paths[-1]), "mine", "attacker", "attacker"]
    print(f"Try: {console.command_line(example)}")
