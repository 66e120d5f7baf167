"""Slow, seeded results: declared once, stored as JSON, and refused when they are stale.

    def _winners(rules, *, seed, progress, rounds):
        return batch(rounds, rules, seed=seed, progress=progress).winners

    SAW = Study("items-saw", {"usual": Part(_winners, Rules.game(), {"rounds": 2000})}, seed=1)

    SAW.load(recompute=RECOMPUTE)["usual"]    # in a notebook
    SAW.compute("usual", rounds=20)           # a slice, in a test

A study's name is its module's, or starts with that and a hyphen. So this one would be declared in
`studies/items.py`, and `python -m buckshot.studies items-saw --ship` would store it in the package.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import resources
from pathlib import Path
from typing import Any

from buckshot.common import storage
from buckshot.common.errors import BuckshotError, FileFormatError
from buckshot.common.jobs.progress import Progress
from buckshot.common.usage import record, recorded
from buckshot.knowledge.request import choose_opponent
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat
from buckshot.solver.horizon_store import horizon_for

_FILE_VERSION = 1


class StaleResultError(BuckshotError):
    """A stored result is missing, or was made under other rules, horizon, parameters or seed."""


@dataclass(frozen=True)
class Part:
    """One call, `function(rules, seed=, progress=, **parameters)`, that returns plain JSON values.

    Attributes:
        parameters: JSON values. Put here whatever else should make the result stale if it changes.
        opponent, seats: Which of the rules' horizons the result depends on. None is the usual
            opponent. They are not passed to the function.
    """

    function: Callable[..., Any]
    rules: Rules
    parameters: Mapping[str, Any] = field(default_factory=dict)
    opponent: str | None = None
    seats: int = 2

    def conditions(self, seed: int) -> dict[str, Any]:
        """What a stored result must match."""
        record(rules=self.rules, seed=seed)  # A study's results are plain numbers, without these.
        opponent = choose_opponent(self.rules, self.seats, Seat.P1, self.opponent)
        return {
            "rules": _as_json(self.rules.to_dict()),
            "fingerprint": self.rules.fingerprint,
            "horizon": horizon_for(self.rules, opponent, self.seats).identity,
            "parameters": _as_json(dict(self.parameters)),
            "seed": seed,
        }


@dataclass(frozen=True)
class Study:
    """Named parts that share a seed and a file."""

    name: str
    parts: Mapping[str, Part]
    seed: int = 1

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z0-9_]+(-[a-z0-9_]+)*", self.name):
            raise BuckshotError(f"a study's name is lower-case words, unlike {self.name!r}")

    @property
    def command(self) -> str:
        return f"python -m buckshot.studies {self.name}"

    @recorded
    def load(self, *, recompute: bool = False) -> dict[str, Any]:
        """Each part's result: the user's own if it is current, or else the shipped one."""
        if recompute:
            return self.recompute()
        results, faults = self._current(*places("studies", self.name))
        if faults:
            raise stale(self.name, faults, self.command)
        return results

    @recorded
    def compute(self, part: str, *, progress: Progress = None, **changes: Any) -> Any:
        """One part, afresh and not stored. `changes` replace parameters, to make a slice of it."""
        if part not in self.parts:
            raise BuckshotError(f"{self.name} has no part {part!r}, only {', '.join(self.parts)}")
        chosen = self.parts[part]
        parameters = {**chosen.parameters, **changes}
        result = chosen.function(chosen.rules, seed=self.seed, progress=progress, **parameters)
        return _as_json(result)

    @recorded
    def recompute(self, *, ship: bool = False, only_stale: bool = False) -> dict[str, Any]:
        """Compute the parts under progress bars, and store each one as it finishes.

        Args:
            ship: Write into the package, and not into the user's data folder.
            only_stale: Keep the parts that are current, as after an interruption.
        """
        own, shipped = places("studies", self.name)
        sources = [shipped] if ship else [own, shipped]
        results = self._current(*sources, skip_damaged=True)[0]
        wanted = [name for name in self.parts if not (only_stale and name in results)]
        for number, name in enumerate(wanted, 1):
            results[name] = self.compute(name, progress=f"{name} ({number} of {len(wanted)})")
            self._save(shipped if ship else own, results)
        return {name: results[name] for name in self.parts}

    def _current(
        self, *paths: Path, skip_damaged: bool = False
    ) -> tuple[dict[str, Any], list[str]]:
        """The results that still hold, and what is wrong with each of the rest."""
        files = []
        for path in filter(Path.exists, paths):
            try:
                files.append(read_parts(path))
            except FileFormatError:
                if not skip_damaged:
                    raise
        results, faults = {}, []
        for name, part in self.parts.items():
            wanted = part.conditions(self.seed)
            copies = [file[name] for file in files if name in file]
            if current := [copy for copy in copies if not differences(copy, wanted)]:
                results[name] = current[0]["result"]
            else:
                reasons = differences(copies[0], wanted) if copies else ["not stored"]
                faults.append(f"{name}: {', '.join(reasons)}")
        return results, faults

    def _save(self, path: Path, results: Mapping[str, Any]) -> None:
        parts = {
            name: {**part.conditions(self.seed), "result": results[name]}
            for name, part in self.parts.items()
            if name in results
        }
        body = {"name": self.name, "command": self.command, "parts": parts}
        storage.write_document(path, "study", _FILE_VERSION, body)


def read_parts(path: storage.PathLike) -> dict[str, dict[str, Any]]:
    """A study's file as it stands, with no check that it is current."""
    parts = storage.read_document(path, "study", _FILE_VERSION).body.get("parts")
    if not isinstance(parts, dict):
        raise FileFormatError(f'{path} is damaged: it has no "parts"')
    for name, part in parts.items():
        whole = isinstance(part, dict) and "result" in part
        if not (whole and isinstance(part.get("parameters"), dict)):
            raise FileFormatError(f"{path} is damaged: {name!r} lacks a result or its parameters")
    return parts


def places(folder: str, name: str) -> tuple[Path, Path]:
    """Where the user's own copy of a result is kept, and where the shipped one is."""
    roots = storage.data_folder(), Path(str(resources.files("buckshot.data")))
    own, shipped = (root / folder / f"{name}.json" for root in roots)
    return own, shipped


def differences(stored: Mapping[str, Any], wanted: Mapping[str, Any]) -> list[str]:
    """In words, how the conditions of a stored result differ from those of `Part.conditions`."""
    found = []
    # The fingerprint notices a changed preset, and `rules` a setting that only the search reads.
    if any(stored.get(key) != wanted[key] for key in ("fingerprint", "rules")):
        found.append("the rules have changed")
    if stored.get("horizon") != wanted["horizon"]:
        found.append("the horizon has changed")
    then, now = ({**side["parameters"], "seed": side.get("seed")} for side in (stored, wanted))
    return found + [
        f"{key} was {then.get(key)!r:.60} and is now {now.get(key)!r:.60}"
        for key in {**then, **now}
        if then.get(key) != now.get(key)
    ]


def stale(name: str, faults: list[str], command: str) -> StaleResultError:
    listed = "".join(f"\n  {fault}" for fault in faults)
    return StaleResultError(
        f"the stored result {name!r} is out of date:{listed}\n"
        f"Set RECOMPUTE = True in the notebook, or run: {command}"
    )


def _as_json(value: Any) -> Any:
    """As it would be read back, so that a fresh result and a stored one are alike."""
    try:
        return json.loads(json.dumps(value, allow_nan=False))
    except (TypeError, ValueError) as error:
        raise BuckshotError(f"a study holds only plain JSON values: {error}") from None
