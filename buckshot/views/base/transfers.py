"""Files that go to and from the browser, in the markup and the messages that every host carries."""

from __future__ import annotations

import base64

from buckshot.common import shapes, storage
from buckshot.common.errors import FileFormatError, shortened
from buckshot.draw.forms import Action, button, file_button

MESSAGE = "download"

# In base64 this still fits the 10 MB that Tornado and Jupyter allow a message.
UPLOAD_LIMIT = 4 * storage.MEGABYTE


class Download:
    """A file that is in the markup only from the click that asks for it until the browser has it.

    The view answers a `download_button` with `offer`. The page that asked saves the file, and sends
    `(MESSAGE, "done", name)`, which the view answers with `clear`.
    """

    def __init__(self) -> None:
        self.markup = ""

    def offer(self, name: str, data: bytes) -> None:
        done = Action(name, (MESSAGE, "done", name))
        encoded = base64.b64encode(data).decode()
        self.markup = button("", done, hidden=True, data_file_name=name, data_file=encoded)

    def clear(self) -> None:
        self.markup = ""


def download_button(action: Action, name: str, classes: str = "") -> str:
    """Return a button that asks for the file which the view will offer under this name."""
    return button(f"bs-button {classes}", action, "Download", data_downloads=name)


def upload_button(label: str, *message: str) -> str:
    """Return a button that picks a JSON file, and sends a value for `read_upload`."""
    # One byte more than the limit is enough to tell that a file is too large.
    return file_button(label, message, ".json,application/json", UPLOAD_LIMIT + 1)


def read_upload(value: object) -> tuple[str, bytes]:
    """Return an uploaded file's name, which is only for showing, and its bytes."""
    with storage.prefixed_errors("the upload failed"):
        file = shapes.parse(value, {"name": str, "base64": str})
        name, data = shortened(file["name"]), base64.b64decode(file["base64"])
    if len(data) > UPLOAD_LIMIT:
        megabytes = UPLOAD_LIMIT // storage.MEGABYTE
        raise FileFormatError(f"{name} is larger than the limit of {megabytes} MB")
    return name, data
