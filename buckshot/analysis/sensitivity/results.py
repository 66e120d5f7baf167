"""The result of `sensitivity`: the effect of each variant of the rules."""

from __future__ import annotations

import dataclasses
import functools
import operator
import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from buckshot.analysis.sensitivity.files import FILE_VERSION, pack_moved, pack_values, parse_fields
from buckshot.analysis.sensitivity.variants import label_of
from buckshot.common import storage
from buckshot.common.errors import RulesError
from buckshot.common.estimates import Estimate, Moments, paired_difference, proportion
from buckshot.common.formatting import format_estimate
from buckshot.common.reports import TextReport
from buckshot.common.usage import recorded
from buckshot.model.position import Position
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat

if TYPE_CHECKING:
    from pandas import DataFrame
    from plotly.graph_objects import Figure

# A searched change smaller than this is a rounding error.
_NOISE = 1e-9
# Luck-adjusted results are skewed, so with fewer rounds than this their interval is too narrow.
_FEWEST_ADJUSTED = 100

UNFITTED_NOTE = "Moves were chosen and compared with a horizon that is not fitted to this variant."


@dataclass(frozen=True, kw_only=True)
class Effect:
    """One variant of the rules against the unchanged ones, trial by trial.

    Attributes:
        played: Whether the trials are rounds, each worth 1 or 0, or the values of positions.
        moved: For each trial, whether the best move changed. None if no move was compared.
        own_horizon: Whether the solver valued reloads under this variant's own rules.
        luck, base_luck: For each played round, how much of its result was luck.
    """

    changes: Mapping[str, Any]
    played: bool
    values: tuple[float, ...] = dataclasses.field(repr=False)
    base_values: tuple[float, ...] = dataclasses.field(repr=False)
    moved: tuple[bool | None, ...] = dataclasses.field(repr=False)
    own_horizon: bool
    luck: tuple[float, ...] = dataclasses.field(default=(), repr=False)
    base_luck: tuple[float, ...] = dataclasses.field(default=(), repr=False)

    @property
    def label(self) -> str:
        return label_of(self.changes)

    @property
    def value(self) -> float:
        """The win chance under the variant."""
        return _mean_chance(self.values, self.luck)

    @functools.cached_property
    def change(self) -> Estimate:
        """The variant's win chance minus the unchanged one, with its paired 95% interval."""
        if self.played and not _uses_luck(self.luck):
            return self.counted_change
        pairs = zip(
            _adjusted(self.values, self.luck),
            _adjusted(self.base_values, self.base_luck),
            strict=True,
        )
        gains = [new - old for new, old in pairs]
        return Moments.of(gains).estimate() if gains[1:] else Estimate(*gains * 3)

    @property
    def counted_change(self) -> Estimate:
        """`change` from the counts of wins alone, if rounds were played."""
        if not self.played:
            return self.change
        counts = Counter(new - old for new, old in zip(self.values, self.base_values, strict=True))
        return paired_difference(counts[1], counts[-1], len(self.values))

    @property
    def clear(self) -> bool:
        """Whether the interval of `change` excludes zero."""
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
        return proportion(self.moves_changed, self.moves_compared) if self.moves_compared else None

    @property
    def change_text(self) -> tuple[str, str]:
        """The change and its interval, in points. The interval is a dash if nothing was sampled."""
        ends = format_estimate(self.change, "{value} {low} {high}", 2, signed=True)
        value, low, high = ends.split()
        return value, "-" if low == high else f"{low} to {high}"

    @property
    def moves_text(self) -> str:
        if self.moves_compared == 1:
            return "changes" if self.moves_changed else "stays"
        return f"{self.moves_changed / self.moves_compared:.1%}" if self.moves_compared else "-"


@dataclass(frozen=True, repr=False, kw_only=True)
class Sensitivity(TextReport):
    """What each variant of `rules` does to the chance of `seat`. Index it by a variant's label.

    Attributes:
        method: "play" for rounds played out on paired seeds, or "search".
        refitted: Variants were given quick fits of their own.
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
        return _mean_chance(self.effects[0].base_values, self.effects[0].base_luck)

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
            fits = ", refitted" if self.refitted else ""
            luck = ", with luck taken out" if _uses_luck(self.effects[0].luck) else ""
            return (
                f"{self.trials:,} rounds played out from {source} under each variant{fits}, "
                f"paired on seed {self.seed}{luck}"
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
        """Return a row for each variant."""
        from pandas import DataFrame

        names = ["variant", "value", "change", "low", "high"]
        counts = ["moves_changed", "moves_compared", "own_horizon"]
        rows = [
            (each.label, each.value, *each.change, *(getattr(each, name) for name in counts))
            for each in self.effects
        ]
        return DataFrame(rows, columns=names + counts)

    def plot(self) -> Figure:
        """Plot a heatmap for a grid of two rules, and otherwise a tornado chart."""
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
            notes.append(f"* {UNFITTED_NOTE}")
        if self.limited:
            notes.append(f"{self.limited:,} searches met the limit of {self.node_limit:,} states.")
        return "\n".join([*lines, "", *notes]).rstrip()

    def to_dict(self) -> dict[str, Any]:
        """Return the whole result as plain JSON values."""
        effects = [
            {
                "changes": dict(effect.changes),
                "own_horizon": effect.own_horizon,
                "values": pack_values(effect.values, effect.played),
                "moved": pack_moved(effect.moved),
                "luck": list(effect.luck),
            }
            for effect in self.effects
        ]
        return vars(self) | {
            "rules": self.rules.to_dict(),
            "positions": list(map(str, self.positions)),
            "seat": str(self.seat),
            "effects": effects,
            "base_values": pack_values(self.effects[0].base_values, self.method == "play"),
            "base_luck": list(self.effects[0].base_luck),
        }

    @classmethod
    @recorded
    def from_dict(cls, body: Mapping[str, Any]) -> Sensitivity:
        fields = parse_fields(body)
        effects = tuple(Effect(**effect) for effect in fields.pop("effects"))
        return cls(effects=effects, **fields)

    def save(self, path: storage.PathLike) -> None:
        storage.write_document(path, "sensitivity", FILE_VERSION, self.to_dict())

    @classmethod
    @recorded
    def load(cls, path: storage.PathLike) -> Sensitivity:
        with storage.loading(path, "sensitivity", FILE_VERSION) as body:
            return cls.from_dict(body)


def _uses_luck(luck: Sequence[float]) -> bool:
    return len(luck) >= _FEWEST_ADJUSTED


def _adjusted(values: Sequence[float], luck: Sequence[float]) -> Sequence[float]:
    return list(map(operator.sub, values, luck)) if _uses_luck(luck) else values


def _mean_chance(values: Sequence[float], luck: Sequence[float]) -> float:
    return min(max(statistics.fmean(_adjusted(values, luck)), 0.0), 1.0)


def _effect_line(effect: Effect) -> str:
    value, interval = effect.change_text
    mark = "" if effect.own_horizon else " *"
    return f"{value:>7} {interval:>17} {effect.moves_text:>10}  {effect.label}{mark}"
