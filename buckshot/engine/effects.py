"""What a move does.

A move has numbered branches, one for each way it can turn out:

- a shot, a beer or a glass: the chamber's type before any flip, 1 for live and 0 for blank;
- medicine: 1 if it heals, 0 if it harms;
- a phone: `phone_branch(offset, live)`, or just 0 when there are too few shells for it to name one;
- anything else: 0.
"""

from buckshot.compiling.jit import helper
from buckshot.engine.bits import contains, get, put
from buckshot.engine.constants import Constants, constants_for
from buckshot.engine.hands import (
    ADRENALINE,
    BEER,
    CIGARETTES,
    GLASS,
    INVERTER,
    MEDICINE,
    NO_ITEM,
    PHONE,
    REMOTE,
    RESTRAINTS,
    SAW,
    without_first,
    without_slot,
)
from buckshot.engine.moves import ITEM, OWNER, SLOT, TARGET, use_of
from buckshot.engine.state import (
    BLANK,
    CHARGES,
    CUFFED,
    FLIPPED,
    HAND,
    LIVE,
    MOVER,
    PLAYER,
    RESTRAINT_USED,
    REVERSED,
    SAWED,
    State,
    is_alive,
    of_seat,
    shared,
    with_seat,
    with_shared,
)
from buckshot.engine.tube import CHAMBER, acts_live, draw_chance, eject, reveal, shell_count
from buckshot.engine.turns import pass_turn
from buckshot.model.items import Item
from buckshot.model.position import MAX_SHELLS
from buckshot.model.rules import Rules

MAX_BRANCHES = 2 * MAX_SHELLS

_DRAWS_CHAMBER = 2**NO_ITEM | 2**BEER | 2**GLASS
_EIGHTH = MAX_SHELLS - 1
_EFFECT_MISSING = State(0, 0, 0, 0, 0)


@helper
def phone_branch(offset: int, live: int) -> int:
    return 2 * offset + live


@helper
def phone_reading(branch: int) -> tuple[int, int]:
    """Return the offset and type that a phone's branch names."""
    return branch // 2, branch % 2


@helper
def _nearest_phone_offset(seat: int, rules: Constants) -> int:
    return 1 if seat == rules.dealer_chair else int(rules.phone_nearest) - 1


@helper
def phone_is_silent(seat: int, shells: int, rules: Constants) -> bool:
    """Return whether there are too few shells for this seat's phone to name one."""
    return shells <= _nearest_phone_offset(seat, rules)


@helper
def phone_chance(seat: int, shells: int, offset: int, rules: Constants) -> float:
    """Return the probability that a phone used by `seat` on this many shells names `offset`."""
    nearest = _nearest_phone_offset(seat, rules)
    shares = int(nearest <= offset < shells)
    if shells == MAX_SHELLS and seat != rules.dealer_chair and not rules.phone_names_eighth:
        shares = 0 if offset == _EIGHTH else shares + int(offset == _EIGHTH - 1)
    return shares / (shells - nearest) if shares else 0.0


@helper
def move_branch_count(state: State, move: int, rules: Constants) -> int:
    item, shells = get(move, ITEM), shell_count(state)
    if item == PHONE and not phone_is_silent(shared(state, MOVER), shells, rules):
        return phone_branch(shells, 0)
    return 2 if contains(_DRAWS_CHAMBER, item) or item == MEDICINE else 1


@helper
def draws_shell(state: State, move: int, rules: Constants) -> bool:
    """Return whether a move's branch is the type of a shell. `phone_reading` says of which."""
    return get(move, ITEM) != MEDICINE and move_branch_count(state, move, rules) > 1


@helper
def move_branch_chance(state: State, move: int, branch: int, rules: Constants) -> float:
    item, mover = get(move, ITEM), shared(state, MOVER)
    if contains(_DRAWS_CHAMBER, item):
        return draw_chance(state, CHAMBER, branch)
    if item == MEDICINE:
        return float(rules.med_success if branch else 1.0 - rules.med_success)
    if item == PHONE and not phone_is_silent(mover, shell_count(state), rules):
        offset, live = phone_reading(branch)
        named = phone_chance(mover, shell_count(state), offset, rules)
        return named * draw_chance(state, offset, live)
    return 1.0


@helper
def charges_after_hit(charges: int, sawed: int, rules: Constants) -> int:
    protected = rules.heal_floor > 1 and charges >= rules.heal_floor
    return int(max(charges - (rules.saw_damage if sawed else 1), 1 if protected else 0))


@helper
def can_heal(state: State, seat: int, rules: Constants) -> bool:
    return bool(rules.heal_floor <= of_seat(state, seat, CHARGES) < rules.maximum[seat])


@helper
def _heal(state: State, seat: int, amount: int, rules: Constants) -> State:
    if not can_heal(state, seat, rules):
        return state
    healed = min(of_seat(state, seat, CHARGES) + amount, rules.maximum[seat])
    return with_seat(state, seat, CHARGES, healed)


@helper
def _shoot(state: State, target: int, live: int, rules: Constants) -> State:
    mover, fires = shared(state, MOVER), acts_live(state, live)
    state = eject(state, live)
    if fires:
        left = charges_after_hit(of_seat(state, target, CHARGES), shared(state, SAWED), rules)
        state = with_seat(state, target, CHARGES, left)
    if fires or target != mover:
        return pass_turn(with_shared(state, SAWED, 0))
    keeps_saw = mover == rules.dealer_chair and shell_count(state) > 0
    return state if keeps_saw else with_shared(state, SAWED, 0)


@helper
def _take_medicine(state: State, heals: int, rules: Constants) -> State:
    mover = shared(state, MOVER)
    if heals:
        return _heal(state, mover, rules.med_heal, rules)
    state = with_seat(state, mover, CHARGES, of_seat(state, mover, CHARGES) - 1)
    return state if is_alive(state, mover) else pass_turn(state)


@helper
def pay_for(state: State, move: int) -> State:
    """Remove a move's item from its owner's hand, and for a theft the mover's first adrenaline."""
    owner, mover = get(move, OWNER), shared(state, MOVER)
    hand = without_slot(of_seat(state, owner, HAND), get(move, SLOT))
    state = with_seat(state, owner, HAND, hand)
    if owner == mover:
        return state
    return with_seat(state, mover, HAND, without_first(of_seat(state, mover, HAND), ADRENALINE))


@helper
def play_move(state: State, move: int, branch: int, rules: Constants) -> State:
    """Return the state after one branch of a move, without the dealer's script."""
    item, mover = get(move, ITEM), shared(state, MOVER)
    if item == NO_ITEM:
        return _shoot(state, get(move, TARGET), branch, rules)
    state = pay_for(state, move)
    if item == GLASS:
        return reveal(state, mover, CHAMBER, branch)
    if item == BEER:
        state = eject(state, branch)
        ends_turn = rules.last_beer_passes_turn and shell_count(state) == 0
        return pass_turn(state) if ends_turn else state
    if item == CIGARETTES:
        return _heal(state, mover, 1, rules)
    if contains(RESTRAINTS, item):
        return with_shared(with_seat(state, get(move, TARGET), CUFFED, 1), RESTRAINT_USED, 1)
    if item == SAW:
        return with_shared(state, SAWED, 1)
    if item == PHONE:
        if phone_is_silent(mover, shell_count(state), rules):
            return state
        offset, live = phone_reading(branch)
        return reveal(state, mover, offset, live)
    if item == INVERTER:
        return with_shared(state, FLIPPED, 1 - shared(state, FLIPPED))
    if item == MEDICINE:
        return _take_medicine(state, branch, rules)
    if item == REMOTE:
        return with_shared(state, REVERSED, 1 - shared(state, REVERSED))
    if item == ADRENALINE:  # used without stealing anything
        return state
    return _EFFECT_MISSING


def _check_every_item_has_an_effect() -> None:
    """Raise NotImplementedError if `play_move` lacks an item, before any search can use it."""
    rules, seat = constants_for(Rules.game(), (2, 2)), put(0, CHARGES, 2)
    state = State(seat, seat, 0, 0, put(put(0, LIVE, 1), BLANK, 1))
    for item in Item:
        holding = with_seat(state, PLAYER, HAND, item)
        if play_move(holding, use_of(item, PLAYER, 0), 0, rules) == _EFFECT_MISSING:
            raise NotImplementedError(f"{item!r} has no effect: add one to play_move in {__name__}")


_check_every_item_has_an_effect()
