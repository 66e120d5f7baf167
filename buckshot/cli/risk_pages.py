"""`buckshot risk play` and `buckshot risk view`: RISK's views as web pages."""

from __future__ import annotations

import argparse

from buckshot.cli import app, paths
from buckshot.views.base.tasks import Runner


def configure_play(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(job=_play)
    parser.add_argument(
        "--resume", type=paths.Input, metavar="FILE", help="go on with a saved game"
    )
    app.configure(parser)


def configure_view(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(job=_view)
    parser.add_argument("log", type=paths.Input, metavar="LOG", help="a log, ours or the toolkit's")
    parser.add_argument(
        "--no-check", action="store_true", help="show the states as written, even if illegal"
    )
    app.configure(parser)


def _play(args: argparse.Namespace) -> int:
    from buckshot.risk.session import Session
    from buckshot.risk.views.play import PlayView

    def make_view(runner: Runner) -> PlayView:
        view = PlayView(runner)
        if args.resume is not None:
            view.resume(args.resume)
        return view

    if args.resume is not None:
        Session.resume(args.resume)  # Report a bad file here, before the page opens.
    return app.serve(args, "risk-play", "RISK", PlayView, make_view)


def _view(args: argparse.Namespace) -> int:
    from buckshot.risk.logs import read_log
    from buckshot.risk.views.replay import ReplayView

    log = read_log(args.log, check=not args.no_check)
    return app.serve(args, "risk-view", "RISK", ReplayView, lambda runner: ReplayView(runner, log))
