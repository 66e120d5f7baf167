"""Builds the static site: its page, its service worker and its runtime."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Sequence
from html import escape
from importlib import resources
from urllib.parse import quote

from buckshot.draw.markup import tag
from buckshot.views.base.tasks import SerialRunner
from buckshot.views.workbench import WorkbenchView
from buckshot.web.page import page_html
from buckshot.web.site.runtime import SCRIPT, Files, build_runtime
from buckshot.web.welcome import welcome_html

INDEX, SERVICE_WORKER = "index.html", "service-worker.js"

_POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:"
_STORAGE_WARNING = (
    "This browser is refusing to store your rounds, so they last only while this page is open. "
    "Download a round to keep it."
)


def site_files(tell: Callable[[str], None], reports: Sequence[str] = ()) -> Files:
    """Return every file by its path, in an order that leaves a working site at each step.

    The page links to each of `reports`, which are folders in the site.
    """
    runtime = build_runtime(tell)
    files = runtime.paths() | {INDEX: _index(runtime.folder, reports).encode()}
    version = hashlib.sha256(files[INDEX]).hexdigest()[:12]
    constants = f"const VERSION = {json.dumps(version)};\nconst FILES = {json.dumps([*files])};\n"
    script = (resources.files(__package__) / "static" / SERVICE_WORKER).read_bytes()
    return files | {SERVICE_WORKER: constants.encode() + script}


def _index(runtime_folder: str, reports: Sequence[str]) -> str:
    head = f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">' + tag(
        "script", src=f"{runtime_folder}/{SCRIPT}", defer=True, data_workbench=True
    )
    warning = tag("p", "bs bs-storage-warning", _STORAGE_WARNING, role="alert", hidden=True)
    # The first screen is in the page, so that it shows while the engine loads.
    workbench = WorkbenchView(SerialRunner())
    first_screen = tag("div", "", workbench.markup(), inert=True)
    workbench.close()
    title = "buckshot: Buckshot Roulette odds"
    above = warning + _report_links(reports) + welcome_html()
    return page_html(title, workbench.styles(), head, above=above, main=first_screen)


def _report_links(folders: Sequence[str]) -> str:
    links = (
        tag("a", "", escape(name.capitalize()), href=f"{quote(name)}/{INDEX}") for name in folders
    )
    return tag("nav", "bs bs-reports", *links, aria_label="Reports") if folders else ""
