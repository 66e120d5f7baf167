"""Points a report's links at what is published with it: other reports, and local files."""

from __future__ import annotations

import base64
import hashlib
import os
import re
from collections.abc import Mapping
from html import escape, unescape
from pathlib import Path, PurePosixPath
from urllib.parse import quote, unquote

from buckshot.common import storage
from buckshot.common.errors import BuckshotError
from buckshot.common.sites import UNSAFE_CHARACTER, WINDOWS_DEVICES

ABSOLUTE_URL = re.compile(r"[a-z][a-z0-9+.-]+:|//", re.IGNORECASE)

# Scripts and comments are matched only so that what looks like a link in them is passed over.
_ANCHOR = re.compile(
    r"<script\b.*?</script>|<!--.*?-->"
    r"""|<a(?P<before>\s[^>]*?)?\shref\s*=\s*(?P<url>"[^"]*"|'[^']*'|[^\s>]+)(?P<after>[^>]*)>"""
    r"(?P<text>.*?)</a\s*>",
    re.IGNORECASE | re.DOTALL,
)
# What IPython's FileLink shows in place of a link to a missing file.
_MISSING_FILE = re.compile(r"Path \(<tt>(.*?)</tt>\) doesn't exist")
# The shipped notebooks link to the manual, which is not published.
_MANUAL_PAGE = re.compile(r"\.\./docs/[\w/-]+\.md")
_MAX_MEGABYTES = 100


class Links:
    """Rewrites the links of a notebook in `folder`. One that cannot be published becomes text.

    `addresses` gives the page of each published notebook. Any other linked file goes into the page
    if `embed` is set, and otherwise into `files`, by its name in the site. `notes` are warnings.
    """

    def __init__(self, folder: Path, addresses: Mapping[Path, str], *, embed: bool = False) -> None:
        self.files: dict[str, bytes] = {}
        self.notes: list[str] = []
        self._folder, self._addresses, self._embed = folder.resolve(), addresses, embed

    def rewrite(self, markup: str) -> str:
        for name in _MISSING_FILE.findall(markup):
            self._warn(unescape(name), "there is no such file")
        return _ANCHOR.sub(self._rewrite_anchor, markup)

    def _rewrite_anchor(self, found: re.Match[str]) -> str:
        url = unescape((found["url"] or "").strip("\"'")).strip()
        name = unquote(re.split("[?#]", url)[0])
        if not name or ABSOLUTE_URL.match(url):
            return found[0]
        if _MANUAL_PAGE.fullmatch(name):
            return found["text"]
        try:
            attributes = self._attributes(name)
        except (OSError, ValueError) as error:
            self._warn(name, getattr(error, "strerror", None) or str(error))
            return found["text"]
        return f"<a {attributes}{found['before'] or ''}{found['after']}>{found['text']}</a>"

    def _attributes(self, name: str) -> str:
        path = Path(os.path.realpath(self._folder / name))
        if address := self._addresses.get(path):
            return f'href="{escape(address)}"'
        own_name = PurePosixPath(name).name
        data = self._read(path, own_name)
        if self._embed:
            address = f"data:application/octet-stream;base64,{base64.b64encode(data).decode()}"
        else:
            # A folder for each file lets it keep its name, however many others have that name.
            digest = hashlib.sha256(own_name.encode() + data).hexdigest()[:12]
            stored = f"files/{digest}/{_portable(own_name)}"
            self.files[stored], address = data, quote(stored)
        return f'href="{address}" download="{escape(own_name)}"'

    def _read(self, path: Path, own_name: str) -> bytes:
        if not path.is_relative_to(self._folder):
            raise BuckshotError("it is outside the notebook's folder")
        if path.is_dir():
            raise BuckshotError("it is a folder")
        if any(part.startswith(".") for part in (*path.relative_to(self._folder).parts, own_name)):
            raise BuckshotError("it is hidden")
        if not path.is_file():
            raise BuckshotError("there is no such file")
        if path.stat().st_size > _MAX_MEGABYTES * storage.MEGABYTE:
            raise BuckshotError(f"it is larger than {_MAX_MEGABYTES} MB")
        return path.read_bytes()

    def _warn(self, name: str, reason: str) -> None:
        if (note := f"the link to {name} is not published: {reason}") not in self.notes:
            self.notes.append(note)


def _portable(name: str) -> str:
    """Return the nearest file name that every system allows."""
    name = re.sub(r"[. ]$", "_", UNSAFE_CHARACTER.sub("_", name))
    return f"_{name}" if name.partition(".")[0].lower() in WINDOWS_DEVICES else name
