"""`buckshot risk play` and `buckshot risk view`: RISK's views as web pages."""

from __future__ import annotations

import argparse
import hashlib
import os

from buckshot.cli import app, paths
from buckshot.common.errors import BuckshotError
from buckshot.views.base.tasks import Runner


def configure_play(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(job=_play)
    parser.add_argument(
        "--resume", type=paths.Input, metavar="FILE", help="go on with a saved game"
    )
    parser.add_argument(
        "--seat",
        type=paths.Input,
        nargs=2,
        action="append",
        default=[],
        metavar=("NAME", "PLAYER"),
        help="with --resume, give NAME's seat to an agent file, a built-in agent or 'person'",
    )
    app.add_server_options(parser)


def configure_view(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(job=_view)
    parser.add_argument("log", type=paths.Input, metavar="LOG", help="a log, ours or the toolkit's")
    parser.add_argument(
        "--no-check", action="store_true", help="show the states as written, even if illegal"
    )
    app.add_server_options(parser)


def _play(args: argparse.Namespace) -> int:
    from buckshot.risk.session import Session
    from buckshot.risk.views.play import PlayView
    from buckshot.risk.views.saving import read_save

    if args.resume is None:
        if args.seat:
            raise BuckshotError("--seat needs --resume FILE")
        return app.serve(args, "risk-play", "RISK", PlayView, PlayView)

    # Report a bad file or a bad --seat here, before the page opens.
    seats = {str(name): str(player) for name, player in args.seat}
    Session.resume(read_save(args.resume).path, seats)
    is_first_view = True

    def make_view(runner: Runner) -> PlayView:
        nonlocal is_first_view
        view = PlayView(runner)
        # A later view is restored instead, since the user may have gone on to another game.
        if is_first_view:
            try:
                view.resume_latest(args.resume, seats)
            except BuckshotError as error:
                view.show_error(error)
        is_first_view = False
        return view

    return app.serve(args, _page_name("risk-play", args.resume), "RISK", PlayView, make_view)


def _view(args: argparse.Namespace) -> int:
    from buckshot.risk.logs import read_log
    from buckshot.risk.views.replay import ReplayView

    log = read_log(args.log, check=not args.no_check)
    # A match may write another game to the same path, and that one should open at its start.
    name = _page_name("risk-view", args.log, repr(log))
    return app.serve(args, name, "RISK", ReplayView, lambda runner: ReplayView(runner, log))


def _page_name(command: str, path: str, contents: str = "") -> str:
    """Return a name under which one file's page is saved apart from every other's."""
    digest = hashlib.sha256(os.fsencode(os.path.realpath(path) + contents))
    return f"{command}-{digest.hexdigest()[:16]}"
