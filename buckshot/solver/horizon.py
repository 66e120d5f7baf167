"""Which horizon a search uses."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from typing import Any

from buckshot.engine.calls import ALL_ITEMS
from buckshot.engine.constants import new_record
from buckshot.solver.kernels.horizon import HORIZON_FIELDS


@dataclass(frozen=True, eq=False)
class Horizon:
    description: str = "each seat's share of the charges"

    @functools.cached_property
    def record(self) -> Any:
        record = new_record(HORIZON_FIELDS)
        record.worth_keeping[:] = ALL_ITEMS
        return record


CHARGE_SHARE = Horizon()
