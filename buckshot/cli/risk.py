"""RISK, the workbench's second game."""

from __future__ import annotations

import argparse
import contextlib
import dataclasses
import json
import sys
from collections import Counter
from concurrent.futures import Executor
from pathlib import Path
from typing import TYPE_CHECKING

from buckshot.cli import console, options, paths, risk_pages
from buckshot.common.errors import BuckshotError
from buckshot.common.settings import whole

if TYPE_CHECKING:
    from buckshot.risk import Match

# Tracebacks printed for each agent. One that fails every game would otherwise hide the scores.
_FORFEITS_IN_FULL = 3


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the subcommands. Each sets `job` to the function that runs it."""
    parser.set_defaults(job=lambda _: parser.print_help())
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary, add_options in (
        ("match", "play agents against each other, in every seat", _configure_match),
        ("play", "play on a web page, with people and agents", risk_pages.configure_play),
        ("view", "step through a logged game on a web page", risk_pages.configure_view),
        ("starters", "copy three agent files to start from", _configure_starters),
    ):
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        add_options(command)


def run(args: argparse.Namespace) -> int:
    return int(args.job(args) or 0)


def _configure_match(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(job=_match)
    parser.epilog = "Agent files are trusted code: each has its own process, but no sandbox."
    add = parser.add_argument
    add(
        "players",
        nargs="+",
        type=paths.Input,
        metavar="AGENT NAME",
        help="for each of 2 to 8 players: a file, or random, attacker or planner; then a name",
    )
    about = "games in which each player goes first (default 5)"
    cycles = options.checked(whole(1, 10**6))
    add("-n", "--num", dest="cycles", type=cycles, metavar="N", help=about)
    add("-w", "--write", action="store_true", help="write each game's log to the folder logs")
    add(
        "--logs",
        type=paths.OutputFolder,
        metavar="DIR",
        help="write the logs to this folder instead",
    )
    add("-v", "--verbose", action="store_true", help="print each action, and what agents print")
    options.add_seed(parser)
    add("--executor", choices=("threads", "processes"), default="threads", help="default threads")
    options.add_threads(parser)
    add("--clock", metavar="SECONDS", help="each player's time for a game (default 600)")
    options.add(parser, "--action-limit", whole(1, 10**6), "actions in a game (default 5000)")
    about = "games in each seat for which an agent file keeps its globals (default 25)"
    options.add(parser, "--sitting", whole(1, 10**6), about)
    options.add(parser, "--game", whole(0, 10**7), "replay only this game; the first is 0")
    add("--rules", choices=("toolkit", "board-game"), default="toolkit", help="default toolkit")
    add("--map", type=paths.Input, metavar="FILE", help="a map, as JSON or the toolkit's zip")
    options.add_job_name(parser)
    about = "each player's troops at the start (default 40 for two, 5 fewer for each more)"
    options.add(parser, "--starting-troops", whole(1, 1000), about)
    options.add_json(parser)


def _match(args: argparse.Namespace) -> None:
    from buckshot.risk import Map, Rules, match

    rules = Rules.toolkit() if args.rules == "toolkit" else Rules.board_game()
    rules = rules.replace(**options.given(args, "starting_troops"))
    if args.map is not None:
        rules = rules.replace(map=Map.load(args.map))
    logs = args.logs or ("logs" if args.write else None)
    # With --json, what -v prints must not end up inside it.
    with (
        _executor(args) as pool,
        contextlib.redirect_stdout(sys.stderr if args.json else sys.stdout),
    ):
        result = match(
            _players(args.players),
            rules=rules,
            executor=pool,
            logs=logs,
            **options.given(args, "cycles", "clock", "action_limit", "sitting"),
            **options.given(args, "seed", "game", "threads", "verbose", "resume"),
        )
    result = _with_replay_commands(result, args)
    seen: Counter[str] = Counter()
    for forfeit in result.forfeits:
        seen[forfeit.name] += 1
        brief = f"{forfeit.headline}\nReplay: {forfeit.replay}"
        console.complain(str(forfeit) if seen[forfeit.name] <= _FORFEITS_IN_FULL else brief)
    print(json.dumps(result.to_dict()) if args.json else result.table())
    if logs is None:
        return
    folder = Path(logs).absolute()
    if rescued := [game.log for game in result.games if game.log and game.log.parent != folder]:
        listed = "".join(f"\n{log}" for log in rescued)
        raise BuckshotError(f"cannot write every log in {folder}. These are kept instead:{listed}")
    if not args.json:
        print(f"The logs are in {folder}")


def _players(words: list[str]) -> dict[str, str]:
    if len(words) % 2 or len(words) < 4:
        raise BuckshotError(
            "give an agent and then a name for each of 2 to 8 players, as in: "
            "buckshot risk match my_ai.py mine attacker rival"
        )
    agents, names = list(map(str, words[::2])), list(map(str, words[1::2]))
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
            command = console.command_line(args.argv, *only)
            games[place] = game._replace(forfeit=dataclasses.replace(game.forfeit, replay=command))
    return dataclasses.replace(result, games=tuple(games))


def _configure_starters(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(job=_starters)
    parser.add_argument(
        "folder",
        nargs="?",
        default=".",
        type=paths.OutputFolder,
        metavar="DIR",
        help="default: this one",
    )


def _starters(args: argparse.Namespace) -> None:
    from buckshot.risk.toolkit.starters import STARTERS, copy_starters

    copied = copy_starters(args.folder)
    paths = [Path(args.folder, name) for name in STARTERS]
    for path in paths:
        print(f"Wrote {path}" if path in copied else f"Kept your {path}")
    example = ["risk", "match", str(paths[-1]), "mine", "attacker", "attacker"]
    print(f"Try: {console.command_line(example)}")
