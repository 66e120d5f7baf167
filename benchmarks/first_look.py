"""Time the editor's first ranking of crowded positions, up to the markup that it sends.

python -m benchmarks.first_look
"""

import random
import threading
import time

import numpy as np

import buckshot as bs
from buckshot.knowledge.request import Request
from buckshot.views.ranking import RankingView
from buckshot.widgets.host import ViewWidget

POSITIONS = 40


def crowded_position(seats: int, rules: bs.Rules, rng: random.Random) -> bs.Position:
    """Return a position with full hands and a full tube. Half include unheard phone calls."""
    pool = [item.token for item in rules.for_seats(seats).item_pool]
    hands = [",".join(rng.choices(pool, k=8)) for _ in range(seats)]
    tokens = [f"p{seat}={rng.randint(3, 5)}/5[{hand}]" for seat, hand in enumerate(hands, 1)]
    if rng.random() < 0.5:
        tokens += [f"phoned=p{seat}@8,8" for seat in range(2, seats + 1)]
    return bs.Position.parse(" ".join([*tokens, "tube=4L4B turn=p1"]))


def seconds_to_first_ranking(request: Request) -> float:
    widget, shown = ViewWidget(RankingView), threading.Event()
    ranking = widget.view
    widget.observe(lambda _: ranking.state == "searching" or shown.set(), "markup")
    started = time.perf_counter()
    with ranking.runner.updating():
        ranking.ask(request)
    shown.wait()
    seconds = time.perf_counter() - started
    assert ranking.state in ("provisional", "done"), widget.markup
    widget.close()
    return seconds


def main() -> None:
    rng = random.Random(0)
    tables = {
        "two seats, the dealer": (2, bs.Rules.game()),
        "two seats, classic": (2, bs.Rules.classic()),
        "four seats": (4, bs.Rules.game("mp")),
        "four seats, classic": (4, bs.Rules.classic("mp")),
    }
    for name, (seats, rules) in tables.items():
        requests = [Request(crowded_position(seats, rules, rng), rules) for _ in range(POSITIONS)]
        seconds_to_first_ranking(requests[0])
        seconds = [seconds_to_first_ranking(request) for request in requests]
        print(f"{name:22} median {np.median(seconds):.2f} s, worst {max(seconds):.2f} s")


if __name__ == "__main__":
    main()
