"""The horizon: an evaluation function for the reloads at which the search stops."""

from __future__ import annotations

import functools
import hashlib
import math
import operator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from buckshot.common import settings, shapes, storage
from buckshot.common.errors import FileFormatError, quoted
from buckshot.common.usage import recorded
from buckshot.engine.constants import new_record
from buckshot.engine.hands import ADRENALINE
from buckshot.engine.packing import offsets_of
from buckshot.model.opponents import RIVALS, SCRIPTED_DEALER, read_opponent
from buckshot.model.rules import Rules
from buckshot.solver.kernels import horizon as layout

if TYPE_CHECKING:
    import pandas as pd

Weights = NDArray[np.float64]

LOGISTIC_VERSION, NETWORK_VERSION = 1, 2  # of the file
ITEM_BLOCKS = tuple(block for name, block in layout.BLOCKS.items() if name.startswith("item_"))


class FitPass(NamedTuple):
    """One pass of value iteration. It has converged when `bias` is within its error."""

    samples: int
    mean_value: float  # of the sampled reloads, searched with the horizon that the pass began with
    bias: float  # that horizon's mean prediction of them, less `mean_value`
    bias_error: float  # its standard error
    shift: float  # the root mean square by which refitting moved those predictions
    residual: float  # the root mean square error left, which is mostly the luck of the deal


PASSES_SHAPE = [dict.fromkeys(FitPass._fields, float) | {"samples": int}]
_SHAPE = {
    "rules": dict,
    "opponent": str,
    "seats": int,
    "most_charges": [int],
    "seed": int,
    "passes": PASSES_SHAPE,
    "weights": {str: {str: float}},
}


@dataclass(frozen=True, eq=False, repr=False)
class Horizon:
    """A logistic function of charges and carried items, as `fit` returns it.

    Against "rivals" it is a subclass, whose weights are those of a value network.

    Attributes:
        rules: What it was fitted to. None for the horizon that is just the share of the charges.
        most_charges: The most charges in its samples: the advised seat's, and its rivals' total.
        passes: The convergence report.
    """

    weights: Weights = field(default_factory=lambda: np.zeros(layout.FEATURE_COUNT))
    rules: Rules | None = None
    opponent: str = SCRIPTED_DEALER
    seats: int = 2
    most_charges: tuple[int, int] = (1, 1)
    seed: int = 0
    passes: tuple[FitPass, ...] = ()

    @property
    def is_fitted(self) -> bool:
        return self.rules is not None

    @functools.cached_property
    def identity(self) -> str:
        """A short hash of the weights and their scale."""
        scale = repr((self.is_fitted, self.most_charges)).encode()
        weights = self.weights + 0.0  # Turns -0.0 into 0.0, as saving and loading does.
        return hashlib.sha256(scale + weights.astype("<f8").tobytes()).hexdigest()[:16]

    @functools.cached_property
    def record(self) -> Any:
        """The horizon as a numpy record, for the kernels."""
        record = new_record(layout.HORIZON_FIELDS)
        record.fitted = self.is_fitted
        record.most_charges[:] = self.most_charges
        record.weights[:] = self.weights
        record.worth_keeping[layout.OURS] = _worth_keeping(self.weights, layout.OURS)
        record.worth_keeping[layout.THEIRS] = _worth_keeping(-self.weights, layout.THEIRS)
        return record

    @property
    def converged(self) -> bool:
        """Whether the bias measured by the last pass is within three standard errors of zero."""
        return bool(self.passes) and abs(self.passes[-1].bias) <= 3 * self.passes[-1].bias_error

    def report(self) -> str:
        """Return the convergence report as plain text."""
        lines = ["pass  samples  mean value     bias  (error)   shift  residual"]
        lines += [
            f"{number:4} {row.samples:8,} {row.mean_value:11.4f} {row.bias:+8.4f} "
            f"({row.bias_error:.4f}) {row.shift:7.4f} {row.residual:9.4f}"
            for number, row in enumerate(self.passes, 1)
        ]
        verdict = "Converged" if self.converged else "Not converged: fit again with more samples"
        return "\n".join([*lines, f"{verdict}."])

    def __getstate__(self) -> dict[str, Any]:
        # A pickled numpy record comes back as another type, which would compile the kernels again.
        return {name: value for name, value in vars(self).items() if name != "record"}

    def to_frame(self) -> pd.DataFrame:
        """Return the convergence report as a data frame, with one row for each pass."""
        import pandas as pd

        passes = pd.RangeIndex(1, len(self.passes) + 1, name="pass")
        return pd.DataFrame(self.passes, index=passes, columns=FitPass._fields)

    def save(self, path: storage.PathLike) -> None:
        if self.rules is None:
            raise FileFormatError("the share of the charges is not fitted, so it has no file")
        body = {
            "rules": self.rules.to_dict(),
            "opponent": self.opponent,
            "seats": self.seats,
            "most_charges": self.most_charges,
            "seed": self.seed,
            "passes": [fit_pass._asdict() for fit_pass in self.passes],
            "weights": {
                name: _write_block(block_of(self.weights, block))
                for name, block in layout.BLOCKS.items()
            },
        }
        storage.write_document(path, "horizon", LOGISTIC_VERSION, body)

    @classmethod
    @recorded
    def load(cls, path: storage.PathLike) -> Horizon:
        from buckshot.solver.rivals.model import read_network

        version, body = storage.read_document(path, "horizon", NETWORK_VERSION)
        with storage.prefixed_errors(f"{path} is not a whole horizon"):
            if version == NETWORK_VERSION:
                return read_network(body)
            body = shapes.parse(body, _SHAPE)
            return cls(
                weights=settings.named("weights", _read_weights, body["weights"]),
                rules=Rules.from_dict(body["rules"]),
                opponent=settings.named("opponent", _read_opponent, body["opponent"]),
                seats=settings.named("seats", settings.whole(2, 4), body["seats"]),
                most_charges=settings.named("most_charges", _read_charges, body["most_charges"]),
                seed=body["seed"],
                passes=read_passes(body["passes"]),
            )

    def __repr__(self) -> str:
        if not self.is_fitted:
            return "<Horizon: the share of the charges>"
        return f"<Horizon fitted to {self.rules!r}, {self.seats} seats, opponent {self.opponent}>"


CHARGE_SHARE = Horizon()


def read_passes(rows: list[dict[str, Any]]) -> tuple[FitPass, ...]:
    return tuple(FitPass._make(row[name] for name in FitPass._fields) for row in rows)


def block_of(weights: Weights, block: layout.Block) -> Weights:
    """Return a writable view of one table of weights."""
    shape = (block.layers, block.rows, block.columns)
    return weights[block.start : block.start + math.prod(shape)].reshape(shape)


def _worth_keeping(gains: Weights, side: int) -> int:
    """Return the set of items whose weights never count against `side`, in any position.

    The search need not consider wasting those. `gains` are the weights, signed for that side.
    """
    least = np.array([block_of(gains, block)[side].min(axis=1) for block in ITEM_BLOCKS]).sum(0)
    safe, exposed = block_of(gains, layout.ITEM_EXPOSED)[1 - side].T
    if (exposed < safe).any():
        # Holding adrenaline also exposes the other side's items.
        least[ADRENALINE] = -1
    return offsets_of(np.flatnonzero(least >= 0).tolist())


def _write_block(table: Weights) -> dict[str, float]:
    return {",".join(map(str, at)): float(table[tuple(at)]) for at in np.argwhere(table).tolist()}


def _read_weights(blocks: dict[str, dict[str, float]]) -> Weights:
    weights = np.zeros(layout.FEATURE_COUNT)
    for name, cells in blocks.items():
        _read_block(cells, block_of(weights, layout.BLOCKS[settings.choice(*layout.BLOCKS)(name)]))
    return weights


def _read_block(cells: dict[str, float], table: Weights) -> None:
    for name, weight in cells.items():
        at = tuple(map(settings.whole(0, table.size), name.split(",")))
        if len(at) != table.ndim or any(map(operator.ge, at, table.shape)):
            raise ValueError(f"there is no cell {quoted(name)}")
        if not abs(weight) < 100:
            raise ValueError(f"the weight at {name} is {weight}")
        table[at] = weight


def _read_opponent(name: str) -> str:
    if (opponent := read_opponent(name)) == RIVALS:
        raise ValueError(f"their network needs version {NETWORK_VERSION} of the file")
    return opponent


def _read_charges(pair: list[int]) -> tuple[int, int]:
    if len(pair) != 2:
        raise ValueError(f"expected two numbers, not {quoted(pair)}")
    ours, theirs = map(settings.whole(1, layout.LEVELS - 1), pair)
    return ours, theirs
