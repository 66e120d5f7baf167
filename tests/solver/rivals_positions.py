"""Multiplayer positions for the tests of the rivals' search."""

import random

import buckshot as bs

MP = bs.Rules.game("mp")


def played(seats, rounds):
    """Yield a table before each move of some rounds, in which items are used freely."""
    for number in range(rounds):
        table, rng = bs.Table(MP, seats=seats, seed=(77, number)), random.Random(number)
        while not table.is_over:
            yield table
            table.play(rng.choice(table.legal_moves()))


def small_table(rng, items, most_items, most_charges=2, most_shells=4):
    seats = []
    for number in range(1, rng.randint(2, 4) + 1):
        hand = ",".join(rng.choices(items, k=rng.randint(0, most_items)))
        seats.append(f"p{number}={rng.randint(1, most_charges)}/3[{hand}]")
    size = rng.randint(1, most_shells)
    live = rng.randint(1, size)
    return f"{' '.join(seats)} tube={live}L{size - live}B turn=p{rng.randint(1, len(seats))}"
