"""A trained value network, and its file."""

from __future__ import annotations

import base64
import functools
import math
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from buckshot.common import settings, shapes, storage
from buckshot.engine.constants import new_record
from buckshot.model.opponents import RIVALS
from buckshot.model.rules import Rules
from buckshot.solver.horizon import NETWORK_VERSION, PASSES_SHAPE, Horizon, Weights, read_passes
from buckshot.solver.rivals.network import LAYER_NAMES, LIVING_COUNTS, NETWORK_FIELDS, layer_shapes

Matrix = NDArray[np.float32]

WEIGHT_COUNT = sum(math.prod(shape) for living in LIVING_COUNTS for shape in layer_shapes(living))

# A stored weight is a whole number of these steps, which moves a chance by under 0.1 points.
_STEPS_IN_ONE = 512
_SHAPE = {"rules": dict, "seats": int, "seed": int, "passes": PASSES_SHAPE, "weights": str}


@dataclass(frozen=True, eq=False, repr=False)
class Network(Horizon):
    """The horizon of the opponent "rivals". One serves every size of table.

    Its `passes` are its learning curve.
    """

    def layers(self, living: int) -> list[Matrix]:
        """Return the matrices of the network for this many living seats."""
        shapes = [shape for count in LIVING_COUNTS for shape in layer_shapes(count)]
        parts = np.split(self.weights, np.cumsum([math.prod(shape) for shape in shapes])[:-1])
        first = LIVING_COUNTS.index(living) * len(LAYER_NAMES)
        return [
            parts[index].reshape(shapes[index]).astype(np.float32)
            for index in range(first, first + len(LAYER_NAMES))
        ]

    @functools.cached_property
    def record(self) -> Any:
        """The weights as a numpy record, for the kernels."""
        record = new_record(NETWORK_FIELDS)
        for which, living in enumerate(LIVING_COUNTS):
            for name, layer in zip(LAYER_NAMES, self.layers(living), strict=True):
                np.split(record[name], len(LIVING_COUNTS))[which][: len(layer)] = layer
        return record

    def save(self, path: storage.PathLike) -> None:
        assert self.rules is not None
        steps = np.round(self.weights * _STEPS_IN_ONE).astype("<i2")
        # With the low bytes apart from the high ones, the weights compress by a fifth more.
        packed = zlib.compress(steps.view(np.uint8).reshape(-1, 2).T.tobytes())
        body = {
            "rules": self.rules.to_dict(),
            "seats": self.seats,
            "seed": self.seed,
            "passes": [fit_pass._asdict() for fit_pass in self.passes],
            "weights": base64.b64encode(packed).decode("ascii"),
        }
        storage.write_document(path, "horizon", NETWORK_VERSION, body)

    def __repr__(self) -> str:
        return f"<Horizon fitted to {self.rules!r}, every size of table, opponent rivals>"


def read_network(body: dict[str, Any]) -> Network:
    """Return the network in a horizon's file, or raise a `ValueError` that names the fault."""
    body = shapes.parse(body, _SHAPE)
    return Network(
        weights=settings.named("weights", _read_weights, body["weights"]),
        rules=Rules.from_dict(body["rules"]),
        opponent=RIVALS,
        seats=settings.named("seats", settings.whole(2, 4), body["seats"]),
        seed=body["seed"],
        passes=read_passes(body["passes"]),
    )


def joined(layers: Iterable[Matrix]) -> Weights:
    """Return the layers of all three networks as `Network.weights`."""
    return np.concatenate([layer.ravel() for layer in layers], dtype=np.float64)


def rounded(weights: Weights) -> Weights:
    """Return the weights as they would be read back from a file."""
    steps: Weights = np.round(weights * _STEPS_IN_ONE).clip(-(2**15), 2**15 - 1)
    return steps / _STEPS_IN_ONE


def _read_weights(text: str) -> Weights:
    size = 2 * WEIGHT_COUNT
    try:
        stream = zlib.decompressobj()
        packed = stream.decompress(base64.b64decode(text), size + 1)
    except zlib.error as error:
        raise ValueError(f"they are damaged ({error})") from None
    if len(packed) != size or not stream.eof:
        raise ValueError(f"expected {WEIGHT_COUNT:,} of them")
    steps = np.frombuffer(packed, np.uint8).reshape(2, -1).T.copy().view("<i2")
    return np.asarray(steps.ravel() / _STEPS_IN_ONE, np.float64)
