"""One pass of the scripted dealer."""

from fractions import Fraction
from typing import NamedTuple

from . import effects
from .table import DEALER, PLAYER
from .tube import CERTAIN


class Memory(NamedTuple):
    """What the dealer carries from one pass to the next, until it shoots."""

    believes_live: bool | None = None
    aim: int | None = None
    dosed: bool = False

    def believing(self, live):
        return Memory(live, PLAYER if live else DEALER, self.dosed)


def dealer_pass(rules, table, memory):
    """Each (chance, table, memory) after one pass. A shot leaves no memory: None."""
    held_adrenaline = "adr" in _usable(rules, table.seats[DEALER].hand)
    for settled, unflipped in _make_flip_real(table):
        for deduced, informed, knowledge in _deduce(rules, unflipped, memory):
            for acted, after, kept in _act(rules, informed, knowledge):
                list_bit = held_adrenaline and "cig" in after.seats[PLAYER].hand
                yield settled * deduced * acted, after._replace(list_bit=list_bit), kept


def _make_flip_real(table):
    if not table.tube.flipped:
        yield CERTAIN, table
        return
    for chance, tube in table.tube.draw(0):
        yield chance, table._replace(tube=tube.with_chamber_made(tube.fires_live))


def _learn(table, memory):
    for chance, tube in table.tube.draw(0, [DEALER]):
        yield chance, table._replace(tube=tube), memory.believing(tube.fires_live)


def _deduce(rules, table, memory):
    tube = table.tube
    can_tell = tube.has_seen(DEALER, 0) or 0 in tube.unseen_counts(DEALER)
    if tube.size == 1 or (rules.dealer_counts and memory.believes_live is None and can_tell):
        return _learn(table, memory)
    return [(CERTAIN, table, memory)]


def _usable(rules, hand):
    return [item for item in hand if item not in rules.dealer_never_uses]


def _reach(rules, table):
    reach = _usable(rules, table.seats[DEALER].hand)
    if "adr" in reach:
        reach += _usable(rules, table.seats[PLAYER].hand)
    first = [item for item in rules.dealer_priority if item in reach]
    return first + reach


def _act(rules, table, memory):
    reach = _reach(rules, table)
    for item in reach:
        if _wants(rules, table, memory, item):
            yield from _use(rules, _pay(table, item), memory, item)
            return

    gambles = "saw" in reach and not table.sawed and memory.believes_live is not False
    aims = _coin(rules, table.tube) if gambles or memory.aim is None else [(CERTAIN, memory.aim)]
    for aimed, target in aims:
        if gambles and target == PLAYER:
            yield aimed, _pay(table, "saw")._replace(sawed=True), memory._replace(aim=PLAYER)
        else:
            for chance, after in effects.shoot(rules, table, target):
                yield aimed * chance, after, None


def _coin(rules, tube):
    lead = tube.live - tube.blank
    attacks = {
        "fair": Fraction(1, 2),
        "majority": Fraction(1 + (lead > 0) - (lead < 0), 2),
        "bold": Fraction(lead >= 0),
        "odds": Fraction(tube.live, tube.size),
        "attack": Fraction(tube.live != 0),
    }[rules.dealer_coin]
    return [(chance, seat) for chance, seat in ((attacks, PLAYER), (1 - attacks, DEALER)) if chance]


def _wants(rules, table, memory, item):
    dealer, shells = table.seats[DEALER], table.tube.size
    hurt = dealer.charges < dealer.maximum
    match item:
        case "mg":
            return memory.believes_live is None and shells > 1
        case "beer":
            return memory.believes_live is not True and shells > 1
        case "cig":
            return hurt and (rules.dealer_wastes_cigarettes or dealer.charges >= rules.heal_floor)
        case "cuff":
            return table.seats[PLAYER].free and shells > 1
        case "saw":
            return memory.believes_live is True and not table.sawed
        case "phone":
            return shells > 2
        case "inv":
            return memory.believes_live is False
        case "med":
            stale = _usable(rules, dealer.hand + ("cig",) * table.list_bit)
            prefers_cigarettes = "cig" in (
                stale if rules.dealer_stale_list else _reach(rules, table)
            )
            return hurt and dealer.charges != 1 and not memory.dosed and not prefers_cigarettes
    return False


def _pay(table, item):
    if item in table.seats[DEALER].hand:
        return table.without_first(DEALER, item)
    return table.without_first(DEALER, "adr").without_first(PLAYER, item)


def _use(rules, table, memory, item):
    if item == "mg":
        yield from _learn(table, memory)
    elif item == "inv":
        for chance, tube in table.tube.draw(0, [DEALER]):
            yield chance, table._replace(tube=tube.with_chamber_made(True)), memory.believing(True)
    else:
        if item == "med":
            memory = memory._replace(dosed=True)
        if item == "beer" and rules.dealer_beer_memory != "belief":
            memory = memory._replace(believes_live=None)
        if item == "beer" and rules.dealer_beer_memory == "nothing" and memory.aim == DEALER:
            memory = memory._replace(aim=None)
        for chance, after in effects.use(rules, table, item, PLAYER):
            yield chance, after, memory
