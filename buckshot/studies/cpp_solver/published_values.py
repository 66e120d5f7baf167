"""The results printed in the README of Cameron Scarpati's C++ solver.

Source: https://github.com/CameronScarpati/buckshot-roulette-bot.
"""

from __future__ import annotations

from typing import NamedTuple

from buckshot.model.opponents import MINIMISER

DECIMALS = 4
VALUE = "(the dealer moves)"
HEADLINE = "p1=2/4[saw,mg] p2=4/4[beer,cuff] tube=2L3B turn=p1"


class Printed(NamedTuple):
    """One published ranking. `values` are by move. `ties` counts the best moves, if stated."""

    position: str
    values: dict[str, float]
    ties: int | None = None
    opponent: str = "dealer"
    reloads: int = 0


RANKED = {
    "headline, minimiser": Printed(
        HEADLINE,
        {
            "shoot p2": 0.5893,
            "use Magnifying Glass": 0.5068,
            "use Hand Saw": 0.4889,
            "shoot self": 0.4015,
        },
        opponent=MINIMISER,
        reloads=1,
    ),
    "headline, dealer": Printed(
        HEADLINE,
        {
            "shoot p2": 0.6458,
            "use Magnifying Glass": 0.5887,
            "use Hand Saw": 0.5485,
            "shoot self": 0.4795,
        },
        reloads=1,
    ),
    "dealer to move": Printed(
        "p1=3/4[saw] p2=3/4[mg,beer] tube=2L2B turn=p2", {VALUE: 0.8346}, reloads=1
    ),
}

# The lines of the narrated round, and the ranking after each.
NARRATION = ("set p1=4/4[mg,saw] p2=4/4[beer,cuff] tube=2L2B turn=p1", "mg blank")
NARRATED = (
    Printed(
        "p1=4/4[mg,saw] p2=4/4[beer,cuff] tube=2L2B turn=p1",
        {
            "shoot p2": 0.7032,
            "use Magnifying Glass": 0.6934,
            "use Hand Saw": 0.6592,
            "shoot self": 0.6465,
        },
        opponent=MINIMISER,
        reloads=1,
    ),
    Printed(
        "p1=4/4[saw] p2=4/4[beer,cuff] tube=2L2B turn=p1 known=p1:0B",
        {"shoot self": 0.6328, "shoot p2": 0.5428, "use Hand Saw": 0.5178},
        opponent=MINIMISER,
        reloads=1,
    ),
)

# The position and ranking at each decision of `--watch --seed 6`.
WATCHED = (
    Printed(
        "p1=2/2[cuff,phone,cig] p2=2/2[adr,med,cig] tube=2L2B turn=p1",
        {"use Handcuffs on p2": 0.7153, "use Burner Phone": 0.713, "use Cigarettes": 0.6667},
    ),
    Printed(
        "p1=2/2[phone,cig] p2=2/2[adr,med,cig] tube=2L2B turn=p1 restraintused cuffed=p2",
        {"shoot p2": 0.7153, "use Burner Phone": 0.713, "shoot self": 0.6944},
    ),
    Printed(
        "p1=2/2[phone,cig] p2=2/2[adr,med,cig] tube=2L1B turn=p1 skipped=p2",
        {"shoot p2": 0.5833, "use Burner Phone": 0.5833, "use Cigarettes": 0.5},
        ties=2,
    ),
    Printed(
        "p1=1/2[phone,cig] p2=2/2[adr,med] tube=0L1B turn=p1 listcigs",
        {"use Cigarettes": 0.5, "use Burner Phone": 0.5, "shoot self": 0.3333},
    ),
    Printed(
        "p1=2/2[phone] p2=2/2[adr,med] tube=0L1B turn=p1 listcigs",
        {"shoot self": 0.5, "shoot p2": 0.5, "use Burner Phone": 0.5},
        ties=2,
    ),
    Printed(
        "p1=2/2[phone,cig,beer,saw,adr,cuff] p2=2/2[adr,med,phone,med,inv,saw,phone] "
        "tube=2L2B turn=p1 listcigs",
        {"use Beer": 1.0, "use Handcuffs on p2": 1.0, "use Hand Saw": 1.0},
        ties=5,
    ),
    Printed(
        "p1=2/2[phone,cig,saw,adr,cuff] p2=2/2[adr,med,phone,med,inv,saw,phone] "
        "tube=1L2B turn=p1 listcigs",
        {"use Handcuffs on p2": 1.0, "use Hand Saw": 1.0, "use Burner Phone": 1.0},
        ties=4,
    ),
    Printed(
        "p1=2/2[phone,cig,saw,adr] p2=2/2[adr,med,phone,med,inv,saw,phone] "
        "tube=1L2B turn=p1 restraintused cuffed=p2 listcigs",
        {"shoot self": 1.0, "shoot p2": 1.0, "use Hand Saw": 1.0},
        ties=5,
    ),
    Printed(
        "p1=2/2[phone,cig,saw,adr] p2=2/2[adr,med,phone,med,inv,saw,phone] "
        "tube=1L1B turn=p1 restraintused cuffed=p2 listcigs",
        {"shoot self": 1.0, "shoot p2": 1.0, "use Hand Saw": 1.0},
        ties=9,
    ),
    Printed(
        "p1=2/2[phone,cig,saw,adr] p2=2/2[adr,med,phone,med,inv,saw,phone] "
        "tube=1L0B turn=p1 restraintused cuffed=p2 listcigs",
        {
            "use Hand Saw": 1.0,
            "steal Hand Saw from p2 and use it": 1.0,
            "steal Burner Phone #1 from p2 and use it": 1.0,
        },
        ties=6,
    ),
    Printed(
        "p1=2/2[phone,cig,adr] p2=2/2[adr,med,phone,med,inv,saw,phone] "
        "tube=1L0B turn=p1 sawed restraintused cuffed=p2 listcigs",
        {
            "shoot p2": 1.0,
            "steal Burner Phone #1 from p2 and use it": 1.0,
            "steal Burner Phone #2 from p2 and use it": 1.0,
        },
        ties=5,
    ),
)

# The best move's value through two reloads, by who moves first after one.
RELOAD_TURN_POSITION = "p1=4/4[mg] p2=4/4 tube=2L3B turn=p1"
RELOAD_TURN_VALUES = {"p1": 0.8258, "keep": 0.5382}

# States examined in the headline position through one reload, by the number of items dealt.
STATES = {2: 76_253, 3: 263_550, 4: 1_544_973}

# Rounds that seat 1 survived at two charges, with no reload searched.
BATCH_ROUNDS = 100
BATCH_WINS = {"self-play": 75, "baseline": 86, "keep": 53, "dealer first": 23}
