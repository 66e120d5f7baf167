"""Voila, set up to serve the workbench to this machine's user alone."""

from __future__ import annotations

import os
import secrets
import socket
import threading
import webbrowser
from pathlib import Path
from typing import Any

from jupyter_server.services.kernels.kernelmanager import MappingKernelManager
from tornado.httpserver import HTTPServer
from tornado.ioloop import IOLoop, PeriodicCallback
from tornado.netutil import bind_sockets
from traitlets.config import Config
from voila.app import Voila

from buckshot.common.errors import BuckshotError
from buckshot.publish.connection import can_encrypt

HOST = "127.0.0.1"
STATIC = Path(__file__).resolve().parent / "static"

_WAKE_MILLISECONDS = 250

# Widgets run scripts that come from the kernel, so only other hosts and framing can be ruled out.
_CONTENT_POLICY = (
    "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:; frame-ancestors 'none'"
)


class _Server(Voila):  # type: ignore[misc]
    sockets: list[socket.socket]
    template_paths: list[str]

    def init_settings(self) -> dict[str, Any]:
        self.template_paths = [str(STATIC), *self.template_paths]
        settings: dict[str, Any] = super().init_settings()
        # With no kernels listed, the page runs on this Python, which is known to have the package.
        self.kernel_spec_manager.kernel_dirs = []
        return settings | {
            # Voila would answer to any host name, which lets a web page reach it by DNS rebinding.
            "allow_remote_access": False,
            # Nothing drops an idle connection within one machine.
            "ws_ping_interval": 0,
            "headers": {"Content-Security-Policy": _CONTENT_POLICY},
        }

    def listen(self) -> None:
        HTTPServer(self.app).add_sockets(self.sockets)
        address = f"http://{HOST}:{self.port}/?token={self.token}"
        print(f"The workbench is at {address}\nPress Ctrl+C to stop it.", flush=True)
        if self.open_browser:
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        self.ioloop = IOLoop.current()
        # On Windows, Ctrl+C does not wake a loop that is waiting for a socket.
        PeriodicCallback(lambda: None, _WAKE_MILLISECONDS).start()
        try:
            self.ioloop.start()
        except KeyboardInterrupt:
            pass
        finally:
            self.stop()


def serve(port: int, *, open_browser: bool, dark: bool, notebook: str = "buckshot.ipynb") -> None:
    """Serve a notebook of `static/` until interrupted. Port 0 is any free one."""
    try:
        sockets = bind_sockets(port, HOST)
    except OSError as error:
        raise BuckshotError(f"cannot listen on port {port}: {error.strerror}") from None
    # Voila starts each kernel beside the notebook, which then moves to the user's folder.
    os.environ["BUCKSHOT_APP_FOLDER"] = str(Path.cwd())
    page = {"theme": "dark" if dark else "light", "show_tracebacks": True}
    kernels = {"transport_encryption": "auto"} if can_encrypt(MappingKernelManager) else {}
    server = _Server(
        config=Config({"VoilaConfiguration": page, "MappingKernelManager": kernels}),
        config_file_paths=[],
        notebook_path=str(STATIC / notebook),
        ip=HOST,
        port=sockets[0].getsockname()[1],
        token=secrets.token_hex(24),
        open_browser=open_browser,
        log_level="ERROR",
    )
    server.sockets = sockets
    server.initialize([])
    server.start()
