"""The autosaves of played and tracked rounds. `common.autosave` explains their file names."""

from __future__ import annotations

import re
from typing import Literal, get_args

from buckshot.common.autosave import LISTED, Autosave, Listing, Saved, SaveFolder
from buckshot.common.errors import FileFormatError
from buckshot.play.record import Record

Kind = Literal["played", "tracked"]
SavedRound = Saved[Record]

FOLDER = SaveFolder("rounds", "round", Record.load)


def autosave(kind: Kind, resumed: SavedRound | None = None) -> Autosave[Record]:
    """Return the writer of a new round's file, or of a copy of the round that is `resumed`."""
    return Autosave(FOLDER, f"{kind}-", resumed)


def list_saved(
    *kinds: Kind, limit: int | None = LISTED, unfinished: bool = False
) -> Listing[Record]:
    """Return the newest saved rounds of these kinds, or of every kind."""
    return FOLDER.list_saves(
        _name_pattern(*kinds), limit, keep=lambda record: not unfinished or record.winner is None
    )


def open_saved(name: str) -> SavedRound:
    """Read the round with this file name, or its newest copy if another window has resumed it."""
    named = re.fullmatch(rf"{_name_pattern()}\.json", str(name), re.ASCII)
    if named is None:
        raise FileFormatError(f"{name!r} is not the name of a saved round")
    path, copies = FOLDER.path / name, FOLDER.newest_first(rf"{named['round']}-\w+")
    return FOLDER.read(path if path in copies or not copies else copies[0])


def _name_pattern(*kinds: Kind) -> str:
    return rf"(?P<round>({'|'.join(kinds or get_args(Kind))})-[\w-]+)-\w+"
