"""The seats, whose turn it is, and the changes that many moves share."""

from typing import NamedTuple

from .tube import Tube

ITEM_NAMES = {
    "mg": "Magnifying Glass",
    "beer": "Beer",
    "cig": "Cigarettes",
    "cuff": "Handcuffs",
    "saw": "Hand Saw",
    "phone": "Burner Phone",
    "adr": "Adrenaline",
    "inv": "Inverter",
    "med": "Expired Medicine",
    "jam": "Jammer",
    "rem": "Remote",
}
ITEMS = tuple(ITEM_NAMES)
PLAYER, DEALER = 0, 1


class Seat(NamedTuple):
    charges: int
    maximum: int
    hand: tuple[str, ...] = ()
    cuffed: bool = False
    skipped: bool = False

    @property
    def free(self):
        return not (self.cuffed or self.skipped)


class Table(NamedTuple):
    seats: tuple[Seat, ...]
    tube: Tube
    mover: int = 0
    direction: int = 1
    sawed: bool = False
    restraint_used: bool = False
    list_bit: bool = False

    @property
    def living(self):
        return [index for index, seat in enumerate(self.seats) if seat.charges]

    def with_seat(self, index, **changes):
        seat = self.seats[index]._replace(**changes)
        return self._replace(seats=(*self.seats[:index], seat, *self.seats[index + 1 :]))

    def with_sorted_hands(self):
        seats = (s._replace(hand=tuple(sorted(s.hand, key=ITEMS.index))) for s in self.seats)
        return self._replace(seats=tuple(seats))

    def without_slot(self, holder, slot):
        hand = self.seats[holder].hand
        return self.with_seat(holder, hand=hand[:slot] + hand[slot + 1 :])

    def without_first(self, holder, item):
        return self.without_slot(holder, self.seats[holder].hand.index(item))

    def next_living(self, index):
        while True:
            index = (index + self.direction) % len(self.seats)
            if self.seats[index].charges:
                return index

    def hand_turn_to(self, index):
        return self.with_seat(index, skipped=False)._replace(mover=index, restraint_used=False)

    def pass_turn(self):
        table, index = self, self.next_living(self.mover)
        while table.seats[index].cuffed:
            table = table.with_seat(index, cuffed=False, skipped=True)
            index = table.next_living(index)
        return table.hand_turn_to(index)

    def skip_mover(self):
        return self.with_seat(self.mover, cuffed=False, skipped=True).pass_turn()
