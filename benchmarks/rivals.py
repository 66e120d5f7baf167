"""Time `advise` among rivals, on positions from self-play and on random tables.

python -m benchmarks.rivals
"""

import random
import time
from collections.abc import Iterator

import numpy as np

import buckshot as bs

MP = bs.Rules.game("mp")
POSITIONS = 1000


def from_self_play(seats: int) -> Iterator[tuple[bs.Position, bs.Seat]]:
    """Yield the mover's view at most moves, and another seat's at every fourth."""
    for number in range(POSITIONS):
        table = bs.Table(MP, seats=seats, seed=(41, number))
        while not table.is_over:
            seat = bs.Seat((table.mover + (len(table.steps) % 4 == 0)) % seats)
            yield table.view(seat), seat
            table.play(bs.advise(table.view(table.mover), MP, seat=table.mover).moves[0].move)


def random_tables(seats: int, fewest_items: int) -> Iterator[tuple[bs.Position, bs.Seat]]:
    rng, items = random.Random(41), [item.token for item in MP.item_pool]
    while True:
        hands = (",".join(rng.choices(items, k=rng.randint(fewest_items, 8))) for _ in range(seats))
        table = (f"p{at}={rng.randint(1, 5)}/5[{hand}]" for at, hand in enumerate(hands, 1))
        tube = f"tube={rng.randint(1, 4)}L{rng.randint(1, 4)}B"
        yield bs.Position.parse(" ".join([*table, tube])), bs.Seat.P1


def main() -> None:
    bs.advise("p1=2/3 p2=2/3 tube=1L1B", MP)
    kinds = {f"{seats} seats, self-play": from_self_play(seats) for seats in (2, 3, 4)}
    kinds |= {"two random hands": random_tables(2, 0), "four full hands": random_tables(4, 8)}
    print(f"{'Milliseconds':20} {'median':>8} {'99th':>8} {'worst':>8}")
    for name, positions in kinds.items():
        seconds = []
        for _, (position, seat) in zip(range(POSITIONS), positions, strict=False):
            started = time.perf_counter()
            bs.advise(position, MP, seat=seat)
            seconds.append(time.perf_counter() - started)
        figures = 1000 * np.percentile(seconds, [50, 99, 100])
        print(f"{name:20} " + " ".join(f"{figure:8.1f}" for figure in figures))


if __name__ == "__main__":
    main()
