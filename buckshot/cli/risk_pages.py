"""`buckshot risk play` and `buckshot risk view`: RISK's widgets as web pages."""

from __future__ import annotations

import argparse
import json
import os
from pathlib import Path
from typing import Any

from buckshot.cli import app

# Tells the page's kernel, which is another process, what to show.
_REQUEST = "BUCKSHOT_RISK_PAGE"


def configure_play(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(job=_play)
    parser.add_argument("--resume", metavar="FILE", help="go on with a saved game")
    app.configure(parser)


def configure_view(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(job=_view)
    parser.add_argument("log", metavar="LOG", help="a log, ours or the toolkit's")
    parser.add_argument(
        "--no-check", action="store_true", help="show the states as written, even if illegal"
    )
    app.configure(parser)


def _play(args: argparse.Namespace) -> int:
    from buckshot.risk.session import Session

    if args.resume is not None:
        Session.resume(args.resume)  # Report a bad file here, before the page opens.
    return _serve(args, resume=args.resume)


def _view(args: argparse.Namespace) -> int:
    from buckshot.risk.logs import read_log

    read_log(args.log, check=not args.no_check)
    return _serve(args, log=args.log, check=not args.no_check)


def requested_page() -> Any:
    """Return the widget that the command asked for. The page's notebook calls this."""
    from buckshot.risk.logs import read_log
    from buckshot.widgets import RiskPlay, RiskReplay

    os.chdir(os.environ.get("BUCKSHOT_APP_FOLDER", "."))
    request = json.loads(os.environ.get(_REQUEST, "{}"))
    if "log" in request:
        return RiskReplay(read_log(request["log"], check=request["check"]))
    # Resuming an autosave moves it to a new file. After a reload, the set-up form lists that one.
    if request.get("resume") and Path(request["resume"]).exists():
        return RiskPlay.resume(request["resume"])
    return RiskPlay()


def _serve(args: argparse.Namespace, **request: object) -> int:
    from buckshot.cli.app_server import serve

    os.environ[_REQUEST] = json.dumps(request)
    serve(args.port, open_browser=not args.no_browser, dark=args.dark, notebook="risk.ipynb")
    return 0
