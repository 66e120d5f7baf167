"""Stores the results of slow, seeded experiments as JSON.

    def _winners(rules, *, seed, progress, rounds):
        return batch(rounds, rules, seed=seed, progress=progress).winners

    SAW = Study("items-saw", {"usual": Part(_winners, Rules.game(), {"rounds": 2000})}, seed=1)

    SAW.load(recompute=RECOMPUTE)["usual"]    # in a notebook
    SAW.compute("usual", rounds=20)           # a short run, in a test

`python -m buckshot.studies items-saw --ship` stores the result in the package. A stored result is
stale, and loading it raises an error, if its rules, horizon, parameters or seed have changed.
Changed code is not detected, so each study's tests recompute a few rounds and compare them.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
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
    """A stored result is missing, or its rules, horizon, parameters or seed have changed."""


@dataclass(frozen=True)
class Part:
    """One call, `function(rules, seed=, progress=, **parameters)`, that returns plain JSON values.

    Attributes:
        parameters: JSON values. Put here whatever else should make the result stale if it changes.
        opponent: The opponent whose horizon the result depends on, if not the usual one. It is not
            passed to the function.
    """

    function: Callable[..., Any]
    rules: Rules
    parameters: Mapping[str, Any] = field(default_factory=dict)
    opponent: str | None = None

    def conditions(self, seed: int) -> dict[str, Any]:
        """Return the values that a stored result must match to be current."""
        record(rules=self.rules, seed=seed)  # For a published notebook's footer.
        opponent = choose_opponent(self.rules, 2, Seat.P1, self.opponent)
        return {
            "rules": as_json(self.rules.to_dict()),
            "fingerprint": self.rules.fingerprint,
            "horizon": horizon_for(self.rules, opponent, 2).identity,
            "parameters": as_json(dict(self.parameters)),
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
        """Return each part's result: the user's copy if it is current, or else the shipped one."""
        if recompute:
            return self.recompute()
        results, faults = self._current(*result_paths("studies", self.name))
        if faults:
            raise stale_error(self.name, faults, self.command)
        return results

    @recorded
    def compute(self, part: str, *, progress: Progress = None, **changes: Any) -> Any:
        """Compute one part without storing it. `changes` override its parameters."""
        if part not in self.parts:
            raise BuckshotError(f"{self.name} has no part {part!r}, only {', '.join(self.parts)}")
        chosen = self.parts[part]
        parameters = {**chosen.parameters, **changes}
        result = chosen.function(chosen.rules, seed=self.seed, progress=progress, **parameters)
        return as_json(result)

    @recorded
    def recompute(self, *, ship: bool = False, only_stale: bool = False) -> dict[str, Any]:
        """Compute the parts with progress bars, and store each one as it finishes.

        Args:
            ship: Write into the package, and not into the user's data folder.
            only_stale: Keep the parts that are current, as after an interruption.
        """
        own, shipped = result_paths("studies", self.name)
        sources = [shipped] if ship else [own, shipped]
        results = self._current(*sources, skip_damaged=True)[0]
        wanted = [name for name in self.parts if not (only_stale and name in results)]
        target = shipped if ship else own
        if wanted:
            storage.check_outputs([target])
        for number, name in enumerate(wanted, 1):
            results[name] = self.compute(name, progress=f"{name} ({number} of {len(wanted)})")
            storage.save_or_rescue(target, lambda path: self._save(path, results))
        return {name: results[name] for name in self.parts}

    def _current(
        self, *paths: Path, skip_damaged: bool = False
    ) -> tuple[dict[str, Any], list[str]]:
        """Return the current results, and the reason why each other part is stale."""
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
    """Read the parts of a study's file, without checking that they are current."""
    shape = {"parts": {str: {"result": object, "parameters": dict}}}
    with storage.loading(path, "study", _FILE_VERSION, shape) as body:
        return dict(body["parts"])


def result_paths(folder: str, name: str) -> tuple[Path, Path]:
    """Return the path of the user's copy of a result, and that of the shipped copy."""
    file = Path(folder, f"{name}.json")
    return storage.data_folder() / file, storage.shipped_folder() / file


def differences(stored: Mapping[str, Any], wanted: Mapping[str, Any]) -> list[str]:
    """Describe each difference between a stored result's conditions and the wanted ones."""
    found = []
    # The fingerprint covers a preset's own values. `rules` also covers the search's settings.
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


def stale_error(name: str, faults: list[str], command: str) -> StaleResultError:
    listed = "".join(f"\n  {fault}" for fault in faults)
    return StaleResultError(
        f"the stored result {name!r} is out of date:{listed}\n"
        f"Set RECOMPUTE = True in the notebook, or run: {command}"
    )


def as_json(value: Any) -> Any:
    """Convert to JSON and back, so that a new result equals its stored copy."""
    try:
        return json.loads(json.dumps(value, allow_nan=False))
    except (TypeError, ValueError) as error:
        raise BuckshotError(f"a stored result holds only plain JSON values: {error}") from None
