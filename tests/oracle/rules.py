"""The two rule sets, their five modes and the settings of the game and of the dealer."""

from dataclasses import dataclass, replace
from fractions import Fraction

POOLS = {
    "don": "mg beer cig cuff saw phone adr inv med",
    "story1": "",
    "story2": "mg beer cig cuff saw",
    "story3": "mg beer cig cuff saw",
    "mp": "mg beer cig saw phone adr inv med jam rem",
}
ITEMS_PER_LOAD = {"don": (2, 5), "story1": 0, "story2": 2, "story3": 4, "mp": 2}
STORY1_LOADS = [(1, 2), (3, 2), (3, 2), (3, 3), (5, 2)]


@dataclass(frozen=True)
class Rules:
    classic: bool
    mode: str
    reload_turn: str
    saw_survives: bool
    items_per_load: int | tuple[int, int]
    heal_floor: int
    clear_cuffs: bool = True
    item_limit: int = 8
    med_success: Fraction = Fraction(1, 2)
    med_heal: int = 2
    dealer_priority: tuple[str, ...] = ()
    dealer_never_uses: tuple[str, ...] = ()
    dealer_counts: bool = True
    dealer_coin: str = "majority"
    dealer_beer_memory: str = "aim"
    dealer_stale_list: bool = True
    dealer_wastes_cigarettes: bool = True
    dealer_items_per_load: int | tuple[int, int] | None = None
    dealer_item_pool: tuple[str, ...] = ()

    @property
    def multiplayer(self):
        return self.mode == "mp"

    @property
    def shipped_multiplayer(self):
        """Within a load, this is the only place where the game and the classic model differ."""
        return self.multiplayer and not self.classic

    @property
    def endless(self):
        return self.mode == "don"

    def next_loads(self, load):
        """Each (chance, live, blank) that can follow load number `load`."""
        if not self.classic:
            return [(Fraction(1), *STORY1_LOADS[min(load, len(STORY1_LOADS) - 1)])]
        if self.endless:
            return [(Fraction(1, 7), total // 2, total - total // 2) for total in range(2, 9)]
        return [
            (Fraction(1, 7 * (total - 1)), live, total - live)
            for total in range(2, 9)
            for live in range(1, total)
        ]

    def fixed_deal(self, seat, seats):
        """The items offered to a seat at every reload, in order."""
        pool = POOLS[self.mode].split()
        count = self.items_per_load
        if (seat, seats) == (1, 2) and not self.multiplayer:
            pool = self.dealer_item_pool or pool
            count = count if self.dealer_items_per_load is None else self.dealer_items_per_load
        if isinstance(count, tuple):
            count = (sum(count) + 1) // 2
        return tuple(pool[(seat + step) % len(pool)] for step in range(count)) if pool else ()


def make_rules(name, mode, **settings):
    """A preset with some settings changed. They may be Python values or flags' text."""
    preset = Rules(
        classic={"classic": True, "game": False}[name],
        mode=mode,
        reload_turn="keep" if mode == "mp" else "p1",
        saw_survives=mode != "mp",
        items_per_load=ITEMS_PER_LOAD[mode],
        heal_floor=2 if mode == "story3" else 1,
    )
    if not preset.endless:
        preset = replace(
            preset, dealer_counts=False, dealer_coin="fair", dealer_beer_memory="belief"
        )
    return replace(preset, **{key: _READERS[key](value) for key, value in settings.items()})


def _read_turn(value):
    return {"keep": "keep", "p1": "p1", "p2": "p2", "dealer": "p2"}[value]


def _read_switch(value):
    return str(value).lower() in ("yes", "y", "true", "on")


def _read_count(value):
    if isinstance(value, str):
        low, _, high = value.partition("-")
        return int(low), int(high or low)
    return value


_READERS = {
    "reload_turn": _read_turn,
    "saw_survives": _read_switch,
    "clear_cuffs": _read_switch,
    "items_per_load": _read_count,
    "item_limit": int,
    # Through text, so that 0.8 means 4/5 and not the nearest double.
    "med_success": lambda value: Fraction(str(value)),
    "med_heal": int,
    "heal_floor": int,
    **dict.fromkeys(("dealer_priority", "dealer_never_uses", "dealer_item_pool"), tuple),
    **dict.fromkeys(
        ("dealer_counts", "dealer_stale_list", "dealer_wastes_cigarettes"), _read_switch
    ),
    **dict.fromkeys(("dealer_coin", "dealer_beer_memory"), str),
    "dealer_items_per_load": _read_count,
}
