"""Time the editor's first ranking of crowded positions, up to the view that it sends.

python -m benchmarks.first_look
"""

import random
import threading
import time

import numpy as np

import buckshot as bs
from buckshot.knowledge.request import Request
from buckshot.widgets.ranking import Ranking

POSITIONS = 40


def crowded(seats: int, rules: bs.Rules, draw: random.Random) -> bs.Position:
    """Full hands and a full tube, and in half of them calls that p1 did not hear."""
    pool = [item.token for item in rules.for_seats(seats).item_pool]
    hands = [",".join(draw.choices(pool, k=8)) for _ in range(seats)]
    tokens = [f"p{seat}={draw.randint(3, 5)}/5[{hand}]" for seat, hand in enumerate(hands, 1)]
    if draw.random() < 0.5:
        tokens += [f"phoned=p{seat}@8,8" for seat in range(2, seats + 1)]
    return bs.Position.parse(" ".join([*tokens, "tube=4L4B turn=p1"]))


def seconds_to_first_view(query: Request) -> float:
    ranking, shown = Ranking(), threading.Event()
    ranking.observe(lambda change: change["new"]["state"] == "searching" or shown.set(), "view")
    started = time.perf_counter()
    ranking.ask(query)
    shown.wait()
    seconds = time.perf_counter() - started
    assert ranking.view["state"] in ("provisional", "done"), ranking.view
    ranking.close()
    return seconds


def main() -> None:
    draw = random.Random(0)
    tables = {
        "two seats, the dealer": (2, bs.Rules.game()),
        "two seats, classic": (2, bs.Rules.classic()),
        "four seats": (4, bs.Rules.game("mp")),
        "four seats, classic": (4, bs.Rules.classic("mp")),
    }
    for name, (seats, rules) in tables.items():
        queries = [Request(crowded(seats, rules, draw), rules) for _ in range(POSITIONS)]
        seconds_to_first_view(queries[0])
        seconds = [seconds_to_first_view(query) for query in queries]
        print(f"{name:22} median {np.median(seconds):.2f} s, worst {max(seconds):.2f} s")


if __name__ == "__main__":
    main()
