"""Open the workbench as a web page on 127.0.0.1, with the tabs Advise, Track, Play, Watch and
Review. It runs until you press Ctrl+C."""

from __future__ import annotations

import argparse

from buckshot.cli import options
from buckshot.common import settings


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port",
        type=options.checked(settings.whole(0, 65535)),
        default=0,
        metavar="N",
        help="the port to listen on (default: any free one)",
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_argument("--dark", action="store_true", help="use the dark theme")


def run(args: argparse.Namespace) -> int:
    from buckshot.cli.app_server import serve

    serve(args.port, open_browser=not args.no_browser, dark=args.dark)
    return 0
