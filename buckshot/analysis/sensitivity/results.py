"""What a sweep of the rules found, and its file."""

from __future__ import annotations

import dataclasses
import functools
import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from buckshot.common import settings, shapes, storage
from buckshot.common.errors import FileFormatError, RulesError
from buckshot.common.estimates import Estimate, Moments, paired_difference, wilson
from buckshot.common.reports import Report
from buckshot.common.usage import recorded
from buckshot.model.position import Position
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat

if TYPE_CHECKING:
    from pandas import DataFrame
    from plotly.graph_objects import Figure

_FILE_VERSION = 1
_MOVED_MARKS = {True: "1", False: "0", None: "-"}
# A searched change smaller than this is rounding.
_NOISE = 1e-9
_VALUES_SHAPE = (str, [float])
_SHAPE = {
    **dict.fromkeys(("seed", "seats", "node_limit", "limited"), int),
    **dict.fromkeys(("method", "opponent", "seat"), str),
    "rules": dict,
    "refitted": bool,
    "positions": [str],
    "reloads": (int, None),
    "effects": [{"changes": dict, "own_horizon": bool, "values": _VALUES_SHAPE, "moved": str}],
    "base_values": _VALUES_SHAPE,
}

OLD_HORIZON = "Moves were chosen and compared with a horizon that is not fitted to this variant."


@dataclass(frozen=True, kw_only=True)
class Effect:
    """One variant of the rules against the unchanged ones, trial by trial.

    Attributes:
        played: A trial is a round, worth 1 or 0. Otherwise it is a position's searched value.
        moved: Whether the best move stopped being best. None where none was compared.
        own_horizon: The solver valued reloads under this variant's own rules.
    """

    changes: Mapping[str, Any]
    played: bool
    values: tuple[float, ...] = dataclasses.field(repr=False)
    base_values: tuple[float, ...] = dataclasses.field(repr=False)
    moved: tuple[bool | None, ...] = dataclasses.field(repr=False)
    own_horizon: bool

    @property
    def label(self) -> str:
        return label_of(self.changes)

    @property
    def value(self) -> float:
        """The win chance under the variant."""
        return statistics.fmean(self.values)

    @functools.cached_property
    def change(self) -> Estimate:
        """The variant's win chance less the unchanged one, with its paired 95% interval."""
        gains = [new - old for new, old in zip(self.values, self.base_values, strict=True)]
        if self.played:
            counts = Counter(gains)
            return paired_difference(counts[1], counts[-1], len(gains))
        return Moments.of(gains).estimate() if gains[1:] else Estimate(*gains * 3)

    @property
    def clear(self) -> bool:
        """The interval leaves out zero."""
        return self.change.low > _NOISE or self.change.high < -_NOISE

    @property
    def moves_compared(self) -> int:
        return len(self.moved) - self.moved.count(None)

    @property
    def moves_changed(self) -> int:
        return self.moved.count(True)

    @property
    def move_change(self) -> Estimate | None:
        """The share of decisions whose best move changed, with Wilson's 95% interval."""
        changed, compared = self.moves_changed, self.moves_compared
        return Estimate(changed / compared, *wilson(changed, compared)) if compared else None

    @property
    def change_text(self) -> tuple[str, str]:
        """The change and its interval, in points. The interval is a dash if nothing was sampled."""
        value, low, high = (f"{round(100 * end, 2) + 0.0:+.2f}" for end in self.change)
        return value, "-" if low == high else f"{low} to {high}"

    @property
    def moves_text(self) -> str:
        if self.moves_compared == 1:
            return "changes" if self.moves_changed else "stays"
        return f"{self.moves_changed / self.moves_compared:.1%}" if self.moves_compared else "-"


@dataclass(frozen=True, repr=False, kw_only=True)
class Sensitivity(Report):
    """What each variant of `rules` does to the chance of `seat`. Index it by a variant's label.

    Attributes:
        method: "play" for rounds played out on paired seeds, or "search".
        refitted: Every variant was given a quick fit of its own.
        positions: Where it was measured. Empty for whole rounds.
        limited: How many of the seat's searches met the node limit, over all variants.
    """

    rules: Rules
    method: str
    refitted: bool
    positions: tuple[Position, ...]
    seed: int
    opponent: str
    seats: int
    seat: Seat
    reloads: int | None
    node_limit: int
    limited: int
    effects: tuple[Effect, ...]

    @property
    def variant_rules(self) -> list[Rules]:
        """The rules of each variant, in the order of `effects`."""
        return [self.rules.replace(**effect.changes) for effect in self.effects]

    @property
    def trials(self) -> int:
        """Rounds played or positions searched, under each variant."""
        return len(self.effects[0].values)

    @property
    def base(self) -> float:
        """The win chance under the unchanged rules."""
        return statistics.fmean(self.effects[0].base_values)

    @property
    def ranked(self) -> tuple[Effect, ...]:
        """The effects, largest first."""
        return tuple(sorted(self.effects, key=lambda each: -abs(round(each.change.value, 9))))

    @property
    def how(self) -> str:
        """The method, in words."""
        count = len(self.positions)
        places = "the position" if count == 1 else f"{count:,} positions"
        if self.method == "play":
            source = places if count else "fresh deals"
            fits = ", each refitted" if self.refitted else ""
            return (
                f"{self.trials:,} rounds played out from {source} under each variant{fits}, "
                f"paired on seed {self.seed}"
            )
        if self.refitted:
            return f"{places} searched with a quick fit for each variant, whose error is not shown"
        if self.limited:
            return f"{places} searched, but cut short by the node limit: reload rules may be missed"
        return f"{places} searched with reloads valued under each variant's own rules"

    def __getitem__(self, label: str) -> Effect:
        for effect in self.effects:
            if effect.label == label:
                return effect
        labels = "; ".join(effect.label for effect in self.effects)
        raise RulesError(f"there is no variant {label!r}, only {labels}")

    def to_frame(self) -> DataFrame:
        """One row a variant."""
        from pandas import DataFrame

        names = ["variant", "value", "change", "low", "high"]
        counts = ["moves_changed", "moves_compared", "own_horizon"]
        rows = [
            (each.label, each.value, *each.change, *(getattr(each, name) for name in counts))
            for each in self.effects
        ]
        return DataFrame(rows, columns=names + counts)

    def plot(self) -> Figure:
        """A heatmap for a grid of two rules, and otherwise a tornado chart."""
        from buckshot.draw.sensitivity import sensitivity_figure

        return sensitivity_figure(self)

    def report(self) -> str:
        lines = [
            f"{self.rules!r}: {self.seat} wins {self.base:.2%} against the {self.opponent}",
            f"Method: {self.how}",
            "",
            " Points      95% interval  Best move  Variant",
            *map(_effect_line, self.ranked),
        ]
        notes = []
        if not all(effect.own_horizon for effect in self.effects):
            notes.append(f"* {OLD_HORIZON}")
        if self.limited:
            notes.append(f"{self.limited:,} searches met the limit of {self.node_limit:,} states.")
        return "\n".join([*lines, "", *notes]).rstrip()

    def to_dict(self) -> dict[str, Any]:
        """Everything, in forms that JSON can hold."""
        plain = {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}
        effects = [
            {
                "changes": dict(effect.changes),
                "own_horizon": effect.own_horizon,
                "values": self._packed(effect.values),
                "moved": "".join(_MOVED_MARKS[moved] for moved in effect.moved),
            }
            for effect in self.effects
        ]
        return plain | {
            "rules": self.rules.to_dict(),
            "positions": list(map(str, self.positions)),
            "seat": str(self.seat),
            "effects": effects,
            "base_values": self._packed(self.effects[0].base_values),
        }

    @classmethod
    @recorded
    def from_dict(cls, body: Mapping[str, Any]) -> Sensitivity:
        meanings = {mark: moved for moved, mark in _MOVED_MARKS.items()}
        effects = tuple(
            Effect(
                changes={name: _tuples(value) for name, value in each["changes"].items()},
                played=body["method"] == "play",
                values=tuple(map(float, each["values"])),
                base_values=tuple(map(float, body["base_values"])),
                moved=tuple(meanings[mark] for mark in each["moved"]),
                own_horizon=each["own_horizon"],
            )
            for each in body["effects"]
        )
        values = {field.name: body[field.name] for field in dataclasses.fields(cls)}
        values |= {
            "rules": Rules.from_dict(body["rules"]),
            "positions": tuple(map(Position.parse, body["positions"])),
            "seat": Seat.parse(body["seat"]),
            "effects": effects,
        }
        return cls(**values)

    def save(self, path: storage.PathLike) -> None:
        storage.write_document(path, "sensitivity", _FILE_VERSION, self.to_dict())

    @classmethod
    @recorded
    def load(cls, path: storage.PathLike) -> Sensitivity:
        body = storage.read_document(path, "sensitivity", _FILE_VERSION).body
        try:
            shapes.check(body, _SHAPE)
            _check_effects(body)
            result = cls.from_dict(body)
            result.report()  # This spells out every change, so it refuses one that it cannot.
        except (TypeError, ValueError) as error:
            raise FileFormatError(f"{path} is damaged: {error}") from None
        return result

    def _packed(self, values: Sequence[float]) -> str | list[float]:
        return "".join(f"{won:.0f}" for won in values) if self.method == "play" else list(values)


def label_of(changes: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={written(name, value)}" for name, value in changes.items())


def written(name: str, value: Any) -> str:
    """A setting's value as a flag would give it, with long ones spelled out."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None or value == ():
        return "none"
    if not isinstance(value, tuple):
        return f"{value:g}" if isinstance(value, float) else str(value)
    if name in ("items_per_load", "charges"):
        return "-".join(map(str, sorted(set(value))))
    if name == "loads":
        return " ".join(f"{live}L{blank}B" + f"x{n}" * (n != 1) for live, blank, n in value)
    return " ".join(":".join(map(str, part)) if isinstance(part, tuple) else part for part in value)


def _check_effects(body: Mapping[str, Any]) -> None:
    if not body["effects"] or not body["base_values"]:
        raise ValueError("it has no effects, or no base_values")
    for value in body["base_values"]:
        settings.named("base_values", _read_value, value)
    for each in body["effects"]:
        Rules.from_dict(each["changes"])
        if len(each["values"]) != len(body["base_values"]):
            raise ValueError("an effect's values do not pair up with the base_values")
        if not set(each["moved"]) <= set(_MOVED_MARKS.values()):
            raise ValueError(f"moved: expected only the marks {' '.join(_MOVED_MARKS.values())}")
        for value in each["values"]:
            settings.named("values", _read_value, value)


def _read_value(value: str | float) -> float:
    # A searched chance can pass 1 by a rounding error.
    return settings.chance(value if isinstance(value, str) else round(value, 9))


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list | tuple) else value


def _effect_line(effect: Effect) -> str:
    value, interval = effect.change_text
    mark = "" if effect.own_horizon else " *"
    return f"{value:>7} {interval:>17} {effect.moves_text:>10}  {effect.label}{mark}"
