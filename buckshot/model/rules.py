"""The rules of a round, as one frozen value."""

from __future__ import annotations

import dataclasses
import difflib
import functools
import hashlib
import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from buckshot.common import settings as read
from buckshot.common import storage
from buckshot.common.errors import RulesError, quoted, shortened
from buckshot.common.settings import Span
from buckshot.model import rule_values
from buckshot.model.dealer import BEER_MEMORIES, COINS, SCRIPTS
from buckshot.model.items import HAND_SIZE, Item
from buckshot.model.opponents import SCRIPTED_DEALER, read_opponent
from buckshot.model.position import MAX_CHARGES, MAX_SHELLS
from buckshot.model.presets import MODES, PRESETS
from buckshot.model.rule_values import Caps, Load, TableSize
from buckshot.model.seats import Seat

MAX_RELOADS = 6

_FILE_VERSION = 1
_MAX_UNKNOWN_LISTED = 5

RULE_FLAGS = (
    "reload_turn",
    "saw_survives",
    "clear_cuffs",
    "items_per_load",
    "item_limit",
    "med_success",
    "med_heal",
    "heal_floor",
)
DEALER_FLAGS = (
    "dealer_priority",
    "dealer_never_uses",
    "dealer_counts",
    "dealer_coin",
    "dealer_beer_memory",
    "dealer_stale_list",
    "dealer_wastes_cigarettes",
    "dealer_charges",
    "dealer_items_per_load",
    "dealer_item_pool",
)
# The settings whose value is a range, and those whose value is a list of items.
SPANS = ("items_per_load", "charges", "dealer_items_per_load", "dealer_charges")
ITEM_LISTS = ("item_pool", "dealer_item_pool", "dealer_priority", "dealer_never_uses")

read_mode = read.choice(*MODES, story="story2")
read_reloads = read.whole(0, MAX_RELOADS)


def _rule(reader: Callable[[Any], Any], default: Any, about: str, *, plays: bool = True) -> Any:
    """Declare a field of `Rules`. `plays` is False if it only affects the search or is a label."""
    details = {"read": reader, "about": about, "plays": plays}
    return dataclasses.field(default=reader(default), metadata=details)


@dataclass(frozen=True, repr=False, kw_only=True)
class Rules:
    """Every rule that can vary. Start from `Rules.game()` or `Rules.classic()`.

    A setting may be given as it is typed on the command line (`"2-5"`, `"yes"`, `"mg, saw"`), and
    is stored in one canonical form. `Rules.about(name)` says what it does.
    """

    preset: str = _rule(read.choice(*PRESETS), "game", "the rule set started from", plays=False)
    mode: str = _rule(read_mode, "don", "the mode started from", plays=False)

    reload_turn: str = _rule(
        read.choice("keep", "p1", "dealer", p2="dealer"), "p1", "who moves first after a reload"
    )
    saw_survives: bool = _rule(read.switch, True, "a sawed barrel survives a reload")
    clear_cuffs: bool = _rule(read.switch, True, "a reload removes handcuffs and jams")
    items_per_load: Span = _rule(
        rule_values.items_per_load, "2-5", "items dealt to a seat at each load"
    )
    item_limit: int = _rule(read.whole(1, HAND_SIZE), HAND_SIZE, "a deal stops at this many held")
    med_success: float = _rule(read.chance, 0.5, "the chance that medicine heals")
    med_heal: int = _rule(read.whole(0, 8), 2, "charges that good medicine restores")
    heal_floor: int = _rule(read.whole(1, 8), 1, "a seat below this many charges cannot heal")

    charges: Span = _rule(rule_values.charges, "2-4", "charges at the start of a round")
    faded_maximum: int | None = _rule(
        read.optional(read.whole(3, MAX_CHARGES)),
        None,
        "a seat with this maximum has two faded charges, which count as one",
    )
    loads: tuple[Load, ...] = _rule(
        rule_values.loads, "1L1B, 1L2B, 2L2B, 2L3B, 3L3B, 3L4B, 4L4B", "the possible loads"
    )
    load_order: str = _rule(
        read.choice("random", "sequence", "deck"),
        "random",
        "loads are drawn afresh, follow in sequence (the last repeats), or come off a deck",
    )
    repeat_from_load: int | None = _rule(
        read.optional(read.whole(1, 64)), 5, "later loads repeat this one's shell and item counts"
    )
    larger_tables: tuple[TableSize, ...] = _rule(
        rule_values.table_sizes, (), "charges, items per load and loads at three or four seats"
    )

    item_pool: tuple[Item, ...] = _rule(
        rule_values.item_pool,
        "mg, beer, cig, cuff, saw, phone, adr, inv, med",
        "the items that are dealt",
    )
    item_caps: Caps = _rule(
        rule_values.caps,
        {"mg": 3, "beer": 2, "cig": 1, "cuff": 1, "saw": 3, "phone": 1, "adr": 2, "med": 1},
        "a seat is not dealt an item of which it has this many",
    )
    table_caps: Caps = _rule(
        rule_values.caps, {}, "nobody is dealt an item when the table has this many"
    )
    sawless_opening_charges: int | None = _rule(
        read.optional(read.whole(1, MAX_CHARGES)),
        2,
        "a round that starts on this many charges deals no saw at its first load",
    )
    counter_drift: bool = _rule(read.switch, True, "thefts shift the counters behind the caps")
    drift_exempt_item: Item | None = _rule(
        read.optional(Item.parse), "saw", "the item whose theft by the dealer p1's counter notices"
    )
    remote_dealt_to_two: bool = _rule(read.switch, False, "the remote is dealt at a table of two")
    deal_order: str = _rule(
        read.choice("seat", "random"), "seat", "the order in which seats draw their items"
    )

    saw_damage: int = _rule(read.whole(1, 8), 2, "charges that a sawed live shot takes")
    phone_nearest: int = _rule(
        read.whole(2, MAX_SHELLS), 2, "the nearest shell a phone names (the chamber is 1)"
    )
    phone_names_eighth: bool = _rule(
        read.switch, False, "a player's phone can name the eighth shell (else it names the seventh)"
    )

    dealer_brain: str = _rule(read.choice(*SCRIPTS), "endless", "the dealer's script")
    dealer_priority: tuple[Item, ...] = _rule(
        rule_values.distinct_items, (), "the items that he tries first, in order, such as mg,beer"
    )
    dealer_never_uses: tuple[Item, ...] = _rule(
        rule_values.item_set, (), "the items that he never uses, such as beer,med"
    )
    dealer_counts: bool | None = _rule(
        rule_values.or_none(read.switch),
        None,
        "he works out the chamber from his calls and the shells left (default: by mode)",
    )
    dealer_coin: str | None = _rule(
        rule_values.or_none(read.choice(*COINS)),
        None,
        "how he picks a target when he does not know the chamber (default: by mode)",
    )
    dealer_beer_memory: str | None = _rule(
        rule_values.or_none(read.choice(*BEER_MEMORIES)),
        None,
        "what he keeps after drinking away a blank that he knew of (default: by mode)",
    )
    dealer_stale_list: bool = _rule(
        read.switch, True, "he decides on medicine from an outdated list of the cigarettes in reach"
    )
    dealer_wastes_cigarettes: bool = _rule(read.switch, True, "he smokes when he cannot heal")
    dealer_charges: Span | None = _rule(
        rule_values.or_none(rule_values.charges), None, "his starting charges (default: p1's)"
    )
    dealer_items_per_load: Span | None = _rule(
        rule_values.or_none(rule_values.items_per_load),
        None,
        "items dealt to him at each load (default: as many as to p1)",
    )
    dealer_item_pool: tuple[Item, ...] = _rule(
        rule_values.any_items, (), "the items that he is dealt (default: the same as p1)"
    )

    multiplayer: bool = _rule(
        read.switch, False, "jammers and remotes work, handcuffs do not, and there is no dealer"
    )
    random_first_turn: bool = _rule(read.switch, False, "a random seat starts the round")
    one_restraint_a_turn: bool = _rule(read.switch, True, "one handcuffing or jam a turn at most")
    last_beer_passes_turn: bool = _rule(read.switch, False, "beer on the last shell ends the turn")
    remote_needs_alive: int = _rule(read.whole(2, 4), 3, "living seats needed to use the remote")
    steal_from_eliminated: bool = _rule(read.switch, False, "adrenaline reaches seats that are out")
    adrenaline_can_lapse: bool = _rule(read.switch, True, "adrenaline can be spent on nothing")

    search_deal: str = _rule(
        read.choice("random", "fixed"),
        "random",
        "the search takes a deal to be random, or one fixed hand that it can look through",
        plays=False,
    )
    horizon: str = _rule(
        read.choice("fitted", "charge_share"),
        "fitted",
        "how the search values a reload that it does not look through",
        plays=False,
    )
    tie_break: str = _rule(
        read.choice("survival", "listed"),
        "survival",
        "a tie goes to the move that keeps the seat alive longest, or the first listed",
        plays=False,
    )
    default_opponent: str = _rule(read_opponent, SCRIPTED_DEALER, "the usual opponent", plays=False)
    default_reloads: int = _rule(read_reloads, 0, "reloads usually looked through", plays=False)

    def __post_init__(self) -> None:
        faults: list[str] = []
        for name, field in _FIELDS.items():
            try:
                value = read.named(name, field.metadata["read"], getattr(self, name))
                object.__setattr__(self, name, value)
            except RulesError as error:
                faults += error.faults
        if faults:
            raise RulesError(*faults)

    @classmethod
    def game(cls, mode: str = "don", **changes: Any) -> Rules:
        """The game as shipped: real loads and deals, with a fitted horizon."""
        return _preset("game", read.named("mode", read_mode, mode)).replace(**changes)

    @classmethod
    def classic(cls, mode: str = "don", **changes: Any) -> Rules:
        """The model behind the published figures: a fixed deal, scored by share of charges."""
        return _preset("classic", read.named("mode", read_mode, mode)).replace(**changes)

    @staticmethod
    def about(name: str) -> str:
        """What a setting does, in a line."""
        _check_names([name])
        return str(_FIELDS[name].metadata["about"])

    def replace(self, /, **changes: Any) -> Rules:
        """A copy with some settings changed, at every size of table."""
        if not changes:
            return self
        _check_names(changes)
        if changes.keys() & {"preset", "mode"}:
            raise RulesError("choose the preset and mode with Rules.game() or Rules.classic()")
        rules = dataclasses.replace(self, **changes)
        resized = {name: getattr(rules, name) for name in TableSize._fields if name in changes}
        if resized and rules.larger_tables and "larger_tables" not in changes:
            tables = tuple(table._replace(**resized) for table in rules.larger_tables)
            return dataclasses.replace(rules, larger_tables=tables)
        return rules

    def for_seats(self, seats: int) -> Rules:
        """These rules with the charges, items per load and loads of a table of `seats`."""
        return _for_seats(self, seats) if self.larger_tables else self

    def for_seat(self, seat: int, seats: int) -> Rules:
        """`for_seats`, with the dealer's own charges and deal if this seat is his."""
        rules = self.for_seats(seats)
        return rules._in_dealers_seat if (seat, seats) == (Seat.P2, 2) else rules

    @functools.cached_property
    def _in_dealers_seat(self) -> Rules:
        names = () if self.multiplayer else ("charges", "items_per_load", "item_pool")
        return self.replace(
            **{name: own for name in names if (own := vars(self)[f"dealer_{name}"])}
        )

    @functools.cached_property
    def dealt_items(self) -> tuple[Item, ...]:
        """The items that some seat can be dealt."""
        pools = (each.item_pool for each in (self, self._in_dealers_seat) if each.items_per_load[1])
        return tuple(dict.fromkeys(item for pool in pools for item in pool))

    @property
    def deals_items(self) -> bool:
        return bool(self.dealt_items)

    def dealers_habit(self, name: str) -> Any:
        """The value of one of the dealer's settings, or that of his script if it is None."""
        value = getattr(self, name)
        return SCRIPTS[self.dealer_brain][name] if value is None else value

    def written(self, name: str) -> str:
        """Format a setting as it is typed on the command line, or as `custom` if it is a table."""
        value = getattr(self, name)
        if value is None:
            return "none"
        if isinstance(value, bool):
            return "yes" if value else "no"
        if name in SPANS:
            return "-".join(map(str, sorted(set(value))))
        if name in ITEM_LISTS:
            return ",".join(item.token for item in value) or "none"
        return "custom" if isinstance(value, tuple) else str(value)

    def changes(self) -> dict[str, Any]:
        """The settings that differ from the preset, in forms that JSON can hold."""
        changed = _differences(self, _preset(self.preset, self.mode))
        resized = {name: value for name, value in changed.items() if name != "larger_tables"}
        implied = _preset(self.preset, self.mode).replace(**resized) == self
        return resized if implied else changed | {"larger_tables": _to_json(self.larger_tables)}

    def to_dict(self) -> dict[str, Any]:
        """The preset, the mode and the changes: what `from_dict` needs."""
        return {"preset": self.preset, "mode": self.mode, **self.changes()}

    @classmethod
    def from_dict(cls, settings: Mapping[str, Any]) -> Rules:
        """Rules from `preset` (default `game`), `mode` (default `don`) and any changes."""
        if not isinstance(settings, Mapping):
            raise RulesError(f"rules are names with values, not {quoted(settings)}")
        changes = {str(name).replace("-", "_"): value for name, value in settings.items()}
        preset = read.named("preset", read.choice(*PRESETS), changes.pop("preset", "game"))
        mode = read.named("mode", read_mode, changes.pop("mode", "don"))
        return _preset(preset, mode).replace(**changes)

    def save(self, path: storage.PathLike) -> None:
        """Write a rules file: the preset, the mode and the changes, as JSON."""
        storage.write_document(path, "rules", _FILE_VERSION, self.to_dict())

    @classmethod
    def load(cls, path: storage.PathLike, /, **changes: Any) -> Rules:
        """Read a rules file. `changes`, which may name a `preset` or `mode`, override it."""
        settings = storage.read_document(
            path, "rules", _FILE_VERSION, header_optional=True, limit=storage.MEGABYTE
        ).body
        try:
            if len({name.replace("-", "_") for name in settings}) < len(settings):
                raise RulesError("a rule is given twice, with hyphens and with underscores")
            cls.from_dict(settings)
        except RulesError as error:
            raise RulesError(*(f"{path}: {fault}" for fault in error.faults)) from None
        return cls.from_dict(settings | changes)

    @functools.cached_property
    def fingerprint(self) -> str:
        """A short hash of the settings that change what happens at the table."""
        # Defaults are left out, so that adding a rule keeps every stored fingerprint valid.
        changed = _differences(self, _preset("game", "don"))
        played = {
            name: value
            for name, value in changed.items()
            if _FIELDS[name].metadata["plays"]
            and (name, value) not in SCRIPTS[self.dealer_brain].items()
        }
        return hashlib.sha256(json.dumps(played, sort_keys=True).encode()).hexdigest()[:16]

    def __repr__(self) -> str:
        changes = [f"{name}={value!r}" for name, value in self.changes().items()]
        arguments = ", ".join([repr(self.mode), *changes]).replace("'", '"')
        return f"Rules.{self.preset}({arguments})"


_FIELDS = {field.name: field for field in dataclasses.fields(Rules)}


@functools.cache
def _preset(preset: str, mode: str) -> Rules:
    return Rules(preset=preset, mode=mode, **PRESETS[preset][mode])


@functools.lru_cache(maxsize=64)
def _for_seats(rules: Rules, seats: int) -> Rules:
    sizes = {table.seats: table._asdict() for table in rules.larger_tables}
    numbers = {name: value for name, value in sizes.get(seats, {}).items() if name != "seats"}
    return rules.replace(**numbers, larger_tables=())


def _check_names(names: Iterable[str]) -> None:
    unknown = [name for name in names if name not in _FIELDS]
    faults = []
    for name in unknown[:_MAX_UNKNOWN_LISTED]:
        close = difflib.get_close_matches(shortened(name), _FIELDS, n=1)
        hint = f"did you mean {close[0]}?" if close else f"the rules are {', '.join(_FIELDS)}"
        faults.append(f"unknown rule {quoted(name)} ({hint})")
    if len(unknown) > _MAX_UNKNOWN_LISTED:
        faults.append(f"and {len(unknown) - _MAX_UNKNOWN_LISTED:,} more")
    if faults:
        raise RulesError(*faults)


def _differences(rules: Rules, base: Rules) -> dict[str, Any]:
    values = {name: getattr(rules, name) for name in _FIELDS}
    return {name: _to_json(value) for name, value in values.items() if value != getattr(base, name)}


def _to_json(value: Any) -> Any:
    if isinstance(value, Item):
        return value.token
    return tuple(map(_to_json, value)) if isinstance(value, tuple) else value


def read_rules(rules: Any) -> Rules:
    """Validate a `rules` argument. None stands for the game's Double or Nothing."""
    if rules is None:
        return Rules.game()
    if not isinstance(rules, Rules):
        raise RulesError(f"rules come from Rules.game() or Rules.classic(), unlike {rules!r}")
    return rules
