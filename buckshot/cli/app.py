"""Open the workbench as a web page on 127.0.0.1, with the tabs Advise, Track, Play, Watch and
Review. It runs until you press Ctrl+C."""

from __future__ import annotations

import argparse
from collections.abc import Callable

from buckshot.cli import options
from buckshot.common import settings
from buckshot.views.base.tasks import Runner
from buckshot.views.base.view import View


def configure(parser: argparse.ArgumentParser) -> None:
    about = "a position in notation, or a link to one (default: the last screen)"
    parser.add_argument("line", nargs="*", metavar="POSITION_OR_LINK", help=about)
    add_server_options(parser)


def add_server_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port",
        type=options.checked(settings.whole(0, 65535)),
        default=0,
        metavar="N",
        help="the port to listen on (default: the last one used, or any free one)",
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_argument("--dark", action="store_true", help="use the dark theme")


def run(args: argparse.Namespace) -> int:
    from buckshot.knowledge.links import parse_link, write_fragment
    from buckshot.knowledge.request import parse_request
    from buckshot.model.notation import is_link
    from buckshot.views.workbench import WorkbenchView

    fragment = ""
    if text := " ".join(args.line):
        fragment = write_fragment(parse_link(text) if is_link(text) else parse_request(text))
    return serve(args, "app", "buckshot", WorkbenchView, WorkbenchView, fragment)


def serve(
    args: argparse.Namespace,
    name: str,
    title: str,
    view_class: type[View],
    make_view: Callable[[Runner], View],
    fragment: str = "",
) -> int:
    """Serve a view with the options of `add_server_options`."""
    from buckshot.web import server

    page = server.Page(name, title, view_class, make_view, args.dark, fragment)
    server.serve(page, args.port, open_browser=not args.no_browser)
    return 0
