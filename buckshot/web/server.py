"""Serves one view to this machine's user alone.

Every tab shows the same view, so two can never save one game in different states. It exists only
while a tab is open: a later tab, or a later run of the command, restores it from its saved state.
"""

from __future__ import annotations

import asyncio
import contextlib
import hmac
import secrets
import signal
import socket
import threading
import webbrowser
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tornado import httpserver, netutil, web, websocket

from buckshot.common import storage
from buckshot.common.errors import BuckshotError
from buckshot.views.base.tasks import Runner
from buckshot.views.base.view import View
from buckshot.web.page import page_html, static_text
from buckshot.web.screens import SavedScreen, deliver, screens_folder
from buckshot.web.threads import ThreadRunner

HOST = "127.0.0.1"

# The page takes silence for a lost connection. On Windows this also lets Ctrl+C wake the loop.
_HEARTBEAT_SECONDS = 1.0
# Long enough for a reload, which then keeps even what is not saved, such as the undo history.
_LINGER_SECONDS = 2.0
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
        "frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


@dataclass(frozen=True)
class Page:
    """What to serve. `name` is that of the files that keep its state and its port.

    `fragment` ends the address that is printed and opened.
    """

    name: str
    title: str
    view_class: type[View]
    make_view: Callable[[Runner], View]
    dark: bool = False
    fragment: str = ""


class _Tabs:
    """The open tabs, and the screen that they show. Its methods run on the event loop."""

    def __init__(self, page: Page) -> None:
        self._page, self._loop = page, asyncio.get_running_loop()
        self._sockets: set[_Socket] = set()
        self._screen: SavedScreen | None = None
        self._opening = asyncio.Lock()
        self._closing: asyncio.TimerHandle | None = None

    async def add(self, tab: _Socket) -> None:
        self._sockets.add(tab)
        if self._closing:
            self._closing.cancel()
        async with self._opening:
            self._screen = self._screen or await _in_thread(self._open)
        self.send(self._screen.display.drawing)

    def remove(self, tab: _Socket) -> None:
        if tab in self._sockets:
            self._sockets.remove(tab)
            self._closing = self._loop.call_later(_LINGER_SECONDS, self._close_if_unused)

    async def receive(self, text: str | bytes) -> None:
        if screen := self._screen:
            await _in_thread(lambda: deliver(screen.display, text))

    def send(self, text: str) -> None:
        for tab in self._sockets:
            with contextlib.suppress(websocket.WebSocketClosedError):
                tab.write_message(text).add_done_callback(asyncio.Future.exception)

    def close(self) -> None:
        if screen := self._screen:
            self._screen = None
            screen.close()

    def _close_if_unused(self) -> None:
        if self._opening.locked():
            self._closing = self._loop.call_later(_LINGER_SECONDS, self._close_if_unused)
        elif not self._sockets:
            self.close()

    def _open(self) -> SavedScreen:
        def show(drawing: str) -> None:
            self._loop.call_soon_threadsafe(self.send, drawing)

        runner = ThreadRunner()
        with runner.lock:
            return SavedScreen(self._page.name, self._page.make_view(runner), show)


async def _in_thread(function: Callable[[], Any]) -> Any:
    """Call a function off the event loop, since the first use of the engine compiles it."""
    return await asyncio.get_running_loop().run_in_executor(None, function)


class _Handler(web.RequestHandler):
    """Checks the host name, and knows the user by the token or by the cookie that it earned."""

    def set_default_headers(self) -> None:
        for name, value in _HEADERS.items():
            self.set_header(name, value)

    def prepare(self) -> None:
        # Any other name may be a web page that has pointed its own DNS at this machine.
        if self.request.host_name not in (HOST, "localhost"):
            raise web.HTTPError(403)

    def get_current_user(self) -> bool:
        token, cookie = self.get_query_argument("token", ""), self.settings["cookie_name"]
        if hmac.compare_digest(token.encode(), self.settings["token"].encode()):
            self.set_signed_cookie(cookie, "user", None, httponly=True, samesite="Strict")
            return True
        return bool(self.get_signed_cookie(cookie))


class _File(_Handler):
    def initialize(self, kind: str, read: Callable[[], str], is_login: bool = False) -> None:
        self._kind, self._read, self._is_login = kind, read, is_login

    def get(self) -> None:
        # The browser carries a link's fragment through both redirects.
        if self._is_login and self.current_user:
            self.redirect("/")
        elif self._is_login or self.current_user:
            self.set_header("Content-Type", f"text/{self._kind}; charset=utf-8")
            self.write(self._read())
        else:
            self.redirect("/login")


class _Socket(_Handler, websocket.WebSocketHandler):
    """Carries drawings and messages. Tornado refuses a page whose `Origin` is not this server."""

    def prepare(self) -> None:
        super().prepare()
        if not self.current_user:
            raise web.HTTPError(403)

    async def open(self, *_: str, **__: str) -> None:
        self.set_nodelay(True)
        await self.settings["tabs"].add(self)

    async def on_message(self, message: str | bytes) -> None:
        await self.settings["tabs"].receive(message)

    def on_close(self) -> None:
        self.settings["tabs"].remove(self)


def serve(page: Page, port: int, *, open_browser: bool) -> None:
    """Serve a page until interrupted. Port 0 is the one that it last had, or else any free one."""
    # Being terminated must close the view as Ctrl+C does, or its child processes would stay.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(_serve(page, port, open_browser))


async def _serve(page: Page, port: int, open_browser: bool) -> None:
    sockets, cookie_secret = _listen(page.name, port)
    port, token, tabs = sockets[0].getsockname()[1], secrets.token_hex(24), _Tabs(page)
    script = page.view_class.script() + static_text("page.js", "socket.js")
    head = '<script type="module" src="page.js"></script>'
    html = page_html(page.title, page.view_class.styles(), head, main="Loading…", dark=page.dark)
    files = {
        "/": ("html", lambda: html),
        "/login": ("html", lambda: static_text("login.html"), True),
        "/page.js": ("javascript", lambda: script),
        "/plotly.js": ("javascript", _plotly_script),
    }
    routes: list[Any] = [
        (path, _File, dict(zip(("kind", "read", "is_login"), file, strict=False)))
        for path, file in files.items()
    ]
    application = web.Application(
        [*routes, ("/socket", _Socket)],
        tabs=tabs,
        token=token,
        cookie_name=f"buckshot-{port}",
        cookie_secret=cookie_secret,
        log_function=lambda _handler: None,
    )
    httpserver.HTTPServer(application).add_sockets(sockets)
    address = f"http://{HOST}:{port}/?token={token}{page.fragment}"
    print(f"The workbench is at {address}\nPress Ctrl+C to stop it.", flush=True)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    with contextlib.closing(tabs):
        while True:
            await asyncio.sleep(_HEARTBEAT_SECONDS)
            tabs.send("")


def _listen(name: str, port: int) -> tuple[list[socket.socket], str]:
    """Return listening sockets, and the secret that signs cookies.

    Both are those of the page's last run if possible, so that a tab that was left open reconnects.
    """
    path = screens_folder() / "servers" / f"{name}.json"
    last: dict[str, Any] = {"port": 0, "secret": secrets.token_hex(32)}
    shape = {"port": int, "secret": str}
    with contextlib.suppress(BuckshotError), storage.loading(path, "server", 1, shape) as body:
        last = body
    try:
        sockets = netutil.bind_sockets(port or last["port"], HOST)
    except (OSError, OverflowError) as error:
        if port:
            reason = getattr(error, "strerror", error)
            raise BuckshotError(f"cannot listen on port {port}: {reason}") from None
        sockets = netutil.bind_sockets(0, HOST)
    with contextlib.suppress(BuckshotError, OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        storage.write_document(path, "server", 1, last | {"port": sockets[0].getsockname()[1]})
    return sockets, str(last["secret"])


def _plotly_script() -> str:
    from plotly.offline import get_plotlyjs

    return str(get_plotlyjs())
