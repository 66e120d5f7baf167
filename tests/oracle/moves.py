"""The moves open to a seat that chooses, with their labels."""

from typing import NamedTuple

from . import effects
from .table import ITEM_NAMES, ITEMS


class Move(NamedTuple):
    """A shot at `target` when there is no item; otherwise the item in `holder`'s `slot`."""

    label: str
    target: int | None
    item: str | None = None
    holder: int | None = None
    slot: int | None = None

    @property
    def option(self):
        """What moves have in common when they differ only in which copy they spend."""
        return self.target, self.item, self.holder


def legal_moves(rules, table, *, minimiser):
    mover = table.mover
    rivals = [seat for seat in table.living if seat != mover]
    moves = [Move("shoot self", mover), *(Move(f"shoot p{seat + 1}", seat) for seat in rivals)]
    moves += _item_moves(rules, table, mover, minimiser)

    hand = table.seats[mover].hand
    if "adr" not in hand:
        return moves
    if rules.shipped_multiplayer:
        robbed = [seat for seat in range(len(table.seats)) if seat != mover]
    else:
        robbed = rivals
        moves.append(Move("use Adrenaline", None, "adr", mover, hand.index("adr")))
    for holder in robbed:
        moves += _item_moves(rules, table, holder, minimiser)
    return moves


def _item_moves(rules, table, holder, minimiser):
    hand = table.seats[holder].hand
    for item in sorted(set(hand), key=ITEMS.index):
        if not _usable(rules, table, item, minimiser):
            continue
        for name, slot in _stretches(hand, item):
            own = holder == table.mover
            label = f"use {name}" if own else f"steal {name} from p{holder + 1} and use it"
            if item not in ("cuff", "jam"):
                yield Move(label, None, item, holder, slot)
                continue
            for victim in table.living:
                if victim != table.mover and table.seats[victim].free:
                    yield Move(f"{label} on p{victim + 1}", victim, item, holder, slot)


def _usable(rules, table, item, minimiser):
    match item:
        case "adr":
            return False
        case "mg" | "phone":
            return not minimiser
        case "saw":
            return not table.sawed
        case "cuff":
            return not rules.multiplayer and not table.restraint_used
        case "jam":
            return rules.shipped_multiplayer or (rules.multiplayer and not table.restraint_used)
        case "rem":
            return rules.shipped_multiplayer or (rules.multiplayer and len(table.living) >= 3)
    return True


def _stretches(hand, item):
    """The name and first slot of each run of adjacent copies."""
    slots = [slot for slot, held in enumerate(hand) if held == item]
    starts = [(rank, slot) for rank, slot in enumerate(slots, 1) if slot - 1 not in slots]
    name = ITEM_NAMES[item]
    return [(f"{name} #{rank}" if len(starts) > 1 else name, slot) for rank, slot in starts]


def outcomes(rules, table, move):
    if move.item is None:
        return effects.shoot(rules, table, move.target)
    table = table.without_slot(move.holder, move.slot)
    if move.holder != table.mover:
        table = table.without_first(table.mover, "adr")
    return effects.use(rules, table, move.item, move.target)
