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
    held_adrenaline = "adr" in table.seats[DEALER].hand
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
    if tube.size == 1 or (rules.endless and memory.believes_live is None and can_tell):
        return _learn(table, memory)
    return [(CERTAIN, table, memory)]


def _act(rules, table, memory):
    reach = table.seats[DEALER].hand
    if "adr" in reach:
        reach += table.seats[PLAYER].hand

    for item in reach:
        if _wants(table, memory, item):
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
    if rules.endless and tube.live != tube.blank:
        return [(CERTAIN, PLAYER if tube.live > tube.blank else DEALER)]
    return [(Fraction(1, 2), PLAYER), (Fraction(1, 2), DEALER)]


def _wants(table, memory, item):
    dealer, shells = table.seats[DEALER], table.tube.size
    hurt = dealer.charges < dealer.maximum
    match item:
        case "mg":
            return memory.believes_live is None and shells > 1
        case "beer":
            return memory.believes_live is not True and shells > 1
        case "cig":
            return hurt
        case "cuff":
            return table.seats[PLAYER].free and shells > 1
        case "saw":
            return memory.believes_live is True and not table.sawed
        case "phone":
            return shells > 2
        case "inv":
            return memory.believes_live is False
        case "med":
            prefers_cigarettes = "cig" in dealer.hand or table.list_bit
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
        if item == "beer" and rules.endless:
            memory = memory._replace(believes_live=None)
        for chance, after in effects.use(rules, table, item, PLAYER):
            yield chance, after, memory
