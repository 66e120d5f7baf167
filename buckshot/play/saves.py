"""The autosaves of rounds. `common.autosave` explains their file names."""

from __future__ import annotations

import functools
import json
import re
from typing import Literal, NamedTuple, get_args

from buckshot.common.autosave import LISTED, Autosave, Listing, Saved, SaveFile, SaveFolder
from buckshot.common.errors import FileFormatError
from buckshot.common.formatting import counted
from buckshot.model.events import Acted, Loaded
from buckshot.model.presets import MODE_NAMES
from buckshot.play.record import Record
from buckshot.play.runs import STAGES, round_name

Kind = Literal["played", "tracked", "watched"]
SavedRound = Saved[Record]

FOLDER = SaveFolder("rounds", "round", Record.load)


class Summary(NamedTuple):
    """What tells a saved round from the others. It holds no secret."""

    title: str
    details: str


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


def round_files(*kinds: Kind, unfinished: bool = False) -> list[SaveFile]:
    """Return the files of these kinds, or of every kind, newest first. No round is replayed."""
    files = FOLDER.files(_name_pattern(*kinds))
    return [file for file in files if not (unfinished and is_finished(file))]


@functools.lru_cache(maxsize=20_000)
def is_finished(file: SaveFile) -> bool:
    """Return whether a file's last event is the round's end. That is far quicker than loading."""
    try:
        return bool(json.loads(file.path.read_bytes())["events"][-1]["event"] == "ended")
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return False


def summarise(saved: SavedRound) -> Summary:
    record = saved.record
    mode, winner = record.rules.mode, record.winner
    place = MODE_NAMES[mode][0].upper() + MODE_NAMES[mode][1:]
    if record.round_number and mode not in STAGES:
        place += f", {round_name(mode, record.round_number).lower()}"
    if winner is None:
        loads = (event.number for event in record.events if isinstance(event, Loaded))
        result = f"unfinished, at load {max(loads, default=1)}"
    else:
        result = f"{record.names.seat(winner)} won"
    # Not the number of events, which would count the dealer's thoughts.
    moves = counted(sum(isinstance(event, Acted) for event in record.events), "move")
    kind = saved.name.partition("-")[0]
    players = " v ".join(record.players) or f"{record.seats} seats"
    when = f"{saved.saved_at:%d %b %H:%M}"
    return Summary(f"{place}: {result}", f"{kind} {when} · {players} · {moves}")


def open_saved(name: str) -> SavedRound:
    """Read the round with this file name, or its newest copy if another window has resumed it."""
    named = re.fullmatch(rf"{_name_pattern()}\.json", str(name), re.ASCII)
    if named is None:
        raise FileFormatError(f"{name!r} is not the name of a saved round")
    copies = [file.name for file in FOLDER.files(rf"{named['round']}-\w+")]
    if not copies:
        raise FileFormatError(f"{name} is not among the saved rounds. It may have been deleted.")
    return FOLDER.read(FOLDER.path / (name if name in copies else copies[0]))


def _name_pattern(*kinds: Kind) -> str:
    return rf"(?P<round>({'|'.join(kinds or get_args(Kind))})-[\w-]+)-\w+"
