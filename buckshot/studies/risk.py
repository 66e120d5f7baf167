"""Notebook 8: RISK matches that compare the agents, the seats and the two presets."""

from __future__ import annotations

import hashlib
import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass
from typing import Any, cast

from buckshot import risk
from buckshot.common.estimates import Estimate, Moments, proportion, z_score
from buckshot.common.jobs.progress import Progress
from buckshot.studies.stored import Part, Study
from buckshot.studies.summaries import lead, win_rate

Result = Mapping[str, Any]

UNFINISHED = "-"
TABLE_SIZES = (2, 3, 4, 5, 6)
_SAMPLE_GAMES = 6

_TOOLKIT, _BOARD_GAME = risk.Rules.toolkit(), risk.Rules.board_game()
CHANGES = {
    "the 83rd border": _TOOLKIT.replace(map=_BOARD_GAME.map),
    "a real deck": _TOOLKIT.replace(real_deck=_BOARD_GAME.real_deck),
    "hidden hands": _TOOLKIT.replace(hidden_hands=_BOARD_GAME.hidden_hands),
    "a capped territory bonus": _TOOLKIT.replace(
        territory_bonus_cap=_BOARD_GAME.territory_bonus_cap
    ),
    "all four": _BOARD_GAME,
}


@dataclass(frozen=True)
class _RiskPart(Part):
    """A part whose rules are RISK's, which have no horizon."""

    def conditions(self, seed: int) -> dict[str, Any]:
        rules = self.rules.to_dict()
        digest = hashlib.sha256(json.dumps(rules, sort_keys=True).encode("utf-8")).hexdigest()
        return {
            # The map is long, and the fingerprint covers it.
            "rules": {name: value for name, value in rules.items() if name != "map"},
            "fingerprint": digest[:16],
            "horizon": None,
            "parameters": dict(self.parameters),
            "seed": seed,
        }


def _play(
    rules: risk.Rules, *, seed: int, progress: Progress, agents: Sequence[str], cycles: int
) -> Result:
    """Play a match. `sample` holds the first games' lengths, so tests can detect changed play."""
    played = risk.match(agents, cycles=cycles, rules=rules, seed=seed, threads=1, progress=progress)
    games = played.games
    wins = {name: [0] * len(agents) for name in played.names}
    for game in games:
        if game.winner is not None:
            wins[game.seats[game.winner]][game.winner] += 1
    return {
        "wins": wins,
        "winners": "".join(UNFINISHED if g.winner is None else str(g.winner) for g in games),
        "forfeits": len(played.forfeits),
        "actions": astuple(Moments.of(game.actions for game in games)),
        "sample": [game.actions for game in games[:_SAMPLE_GAMES]],
    }


def _match(agents: Sequence[str], games: int, rules: risk.Rules = _TOOLKIT) -> Part:
    parameters = {"agents": list(agents), "cycles": games // len(agents)}
    return _RiskPart(_play, cast(Any, rules), parameters)


RISK = Study(
    "risk",
    {
        "planner v attacker": _match(["planner", "attacker"], 1000),
        "planner v random": _match(["planner", "random"], 100),
        "attacker v random": _match(["attacker", "random"], 2000),
        "planner v 3 attackers": _match(["planner", *["attacker"] * 3], 100),
        "planner v attacker, board game": _match(["planner", "attacker"], 200, _BOARD_GAME),
        "2 planners": _match(["planner"] * 2, 200),
        **{f"{size} attackers": _match(["attacker"] * size, 3000) for size in TABLE_SIZES[1:]},
        "2 attackers": _match(["attacker"] * 2, 10_000),
        **{name: _match(["attacker"] * 2, 10_000, rules) for name, rules in CHANGES.items()},
    },
)


def share(result: Result, name: str) -> Estimate:
    """Return the share of all games that an agent won outright."""
    return proportion(sum(result["wins"][name]), len(result["winners"]))


def first_seat_share(result: Result) -> Estimate:
    """Return the first mover's share of the games that finished."""
    return win_rate(result["winners"].replace(UNFINISHED, ""), seat="0")


def first_seat_change(changed: Result, usual: Result) -> Estimate:
    """Return the change in the first mover's wins, in percentage points, paired by seed."""
    return Estimate(*(100 * end for end in lead(changed["winners"], usual["winners"], seat="0")))


def length_change(changed: Result, usual: Result) -> Estimate:
    """Return the change in actions per game. The interval is unpaired, so a little too wide."""
    after, before = Moments(*changed["actions"]), Moments(*usual["actions"])
    change = after.mean - before.mean
    margin = z_score() * math.hypot(after.standard_error, before.standard_error)
    return Estimate(change, change - margin, change + margin)


def exchange(attackers: int, defenders: int) -> float:
    """Return the defenders' expected losses minus the attackers', in a fight to the end."""
    fought = risk.battle(attackers, defenders)
    return (defenders - fought.expected_defenders) - (attackers - fought.expected_attackers)
