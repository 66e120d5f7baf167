"""What shots, items and reloads do. Each yields its outcomes as (chance, table)."""

from collections import Counter
from fractions import Fraction

from .table import DEALER
from .tube import CERTAIN, Tube


def in_dealers_chair(rules, table, seat):
    return seat == DEALER and len(table.seats) == 2 and not rules.multiplayer


def shoot(rules, table, target):
    for chance, tube in table.tube.draw(0):
        after = table._replace(tube=tube.without_chamber(), sawed=False)
        if tube.fires_live:
            yield chance, _hit(rules, after, target, 2 if table.sawed else 1).pass_turn()
        elif target != table.mover:
            yield chance, after.pass_turn()
        elif in_dealers_chair(rules, table, target) and after.tube.size:
            yield chance, after._replace(sawed=table.sawed)
        else:
            yield chance, after


def _hit(rules, table, target, damage):
    charges = table.seats[target].charges
    least = 1 if 1 < rules.heal_floor <= charges else 0
    return table.with_seat(target, charges=max(charges - damage, least))


def _heal(rules, table, amount):
    seat = table.seats[table.mover]
    if seat.charges < rules.heal_floor:
        return table
    return table.with_seat(table.mover, charges=min(seat.charges + amount, seat.maximum))


def phone_odds(rules, table, seat, size):
    """Each (chance, offset) that a seat's phone names among `size` shells; None is no shell."""
    offsets = list(range(2 if rules.shipped_multiplayer else 1, size)) or [None]
    if size == 8 and not in_dealers_chair(rules, table, seat):
        offsets[-1] = 6
    return [(Fraction(count, len(offsets)), offset) for offset, count in Counter(offsets).items()]


def use(rules, table, item, victim=None):
    """The mover uses an item that has already left its hand."""
    match item:
        case "mg":
            yield from _look(table, 0)
        case "beer":
            yield from _eject(rules, table)
        case "cig":
            yield CERTAIN, _heal(rules, table, 1)
        case "cuff" | "jam":
            yield CERTAIN, table.with_seat(victim, cuffed=True)._replace(restraint_used=True)
        case "saw":
            yield CERTAIN, table._replace(sawed=True)
        case "phone":
            yield from _phone(rules, table)
        case "adr":
            yield CERTAIN, table
        case "inv":
            yield CERTAIN, table._replace(tube=table.tube._replace(flipped=not table.tube.flipped))
        case "med":
            yield from _medicine(rules, table)
        case "rem":
            yield CERTAIN, table._replace(direction=-table.direction)


def _look(table, offset):
    for chance, tube in table.tube.draw(offset, [table.mover]):
        yield chance, table._replace(tube=tube)


def _eject(rules, table):
    ends_turn = rules.shipped_multiplayer and table.tube.size == 1
    for chance, tube in table.tube.draw(0):
        after = table._replace(tube=tube.without_chamber())
        yield chance, after.pass_turn() if ends_turn else after


def _phone(rules, table):
    for named, offset in phone_odds(rules, table, table.mover, table.tube.size):
        if offset is None:
            yield named, table
        else:
            for chance, after in _look(table, offset):
                yield named * chance, after


def _medicine(rules, table):
    if rules.med_success > 0:
        yield rules.med_success, _heal(rules, table, rules.med_heal)
    if rules.med_success < 1:
        charges = table.seats[table.mover].charges - 1
        after = table.with_seat(table.mover, charges=charges)
        yield 1 - rules.med_success, after if charges else after.pass_turn()


def reload(rules, table, load):
    """Replace load number `load`, which has run out."""
    table = table._replace(sawed=table.sawed and rules.saw_survives)
    if rules.clear_cuffs:
        for index in range(len(table.seats)):
            table = table.with_seat(index, cuffed=False, skipped=False)

    first = {"keep": table.mover, "p1": 0, "p2": 1}[rules.reload_turn]
    table = table.hand_turn_to(first if first in table.living else table.next_living(first))

    for index in table.living:
        hand = table.seats[index].hand
        room = max(rules.item_limit - len(hand), 0)
        table = table.with_seat(index, hand=hand + rules.fixed_deal(index, len(table.seats))[:room])

    for chance, live, blank in rules.next_loads(load):
        yield chance, table._replace(tube=Tube.loaded(live, blank))
