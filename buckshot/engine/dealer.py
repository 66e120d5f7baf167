"""The single-player dealer's script, with whatever the rules change in it.

His moves are ordinary moves that carry the `Reason` for them. What he deduces before acting is a
move too: a *thought*, which spends nothing and branches on the chamber's type. `dealer_plans` and
`dealer_inference` have what an observer can conclude from the script.
"""

from enum import IntEnum

from buckshot.compiling.jit import helper
from buckshot.engine.bits import bit, contains, get, put
from buckshot.engine.constants import Constants
from buckshot.engine.effects import can_heal, pay_for, play_move
from buckshot.engine.hands import (
    ADRENALINE,
    BEER,
    CIGARETTES,
    GLASS,
    HANDCUFFS,
    INVERTER,
    MEDICINE,
    NO_ITEM,
    PHONE,
    SAW,
    after_front,
    front_item,
    holds,
    item_types,
)
from buckshot.engine.moves import ITEM, OWNER, REASON, is_shot, shot_at, use_of
from buckshot.engine.state import (
    AIM,
    AIM_PLAYER,
    AIM_SELF,
    BELIEF,
    BELIEVES_BLANK,
    BELIEVES_LIVE,
    BLANK,
    CHARGES,
    DEALER,
    DOSED,
    FLIPPED,
    HAND,
    LIST_CIGS,
    LIVE,
    NO_AIM,
    NO_BELIEF,
    PLAYER,
    SAWED,
    State,
    is_restrained,
    of_seat,
    shared,
    with_shared,
)
from buckshot.engine.tube import (
    CHAMBER,
    acts_live,
    has_seen,
    replace_chamber,
    reveal,
    shell_count,
    unseen_counts,
)

NO_MOVE = -1
PHONE_MIN_SHELLS = 3  # he uses a phone only on this many shells or more


class Reason(IntEnum):
    """The rule of the script that produced a move. The first four are thoughts."""

    FLIP_SETTLES = 1  # an inversion left from before his turn becomes part of the counts
    REMEMBERS = 2  # his phone named the shell that is now in the chamber
    COUNTS = 3  # the shells he has not seen are all of one type
    LAST_SHELL = 4
    WANTS_ITEM = 5  # the first item on his list that he would use
    SAW_GAMBLE = 6  # a saw is in reach, and the coin decides between it and himself
    FOLLOWS_AIM = 7
    COIN = 8


@helper
def with_reason(move: int, reason: Reason) -> int:
    return put(move, REASON, reason.value)


def without_reason(move: int) -> int:
    return put(move, REASON, 0)


def reason_of(move: int) -> Reason | None:
    return Reason(get(move, REASON)) if is_scripted(move) else None


@helper
def is_scripted(move: int) -> bool:
    return get(move, REASON) != 0


@helper
def is_thought(move: int) -> bool:
    return 0 < get(move, REASON) <= Reason.LAST_SHELL.value


@helper
def steals_from_player(move: int) -> bool:
    return is_scripted(move) and not is_shot(move) and get(move, OWNER) == PLAYER


@helper
def draws_chamber_unseen(move: int) -> bool:
    """Return whether a move branches on the chamber only when the script makes it."""
    return is_thought(move) or (is_scripted(move) and get(move, ITEM) == INVERTER)


@helper
def _next_thought(state: State, rules: Constants) -> int:
    """Return the thought that comes before his next action, or NO_MOVE."""
    belief = shared(state, BELIEF)
    if shared(state, FLIPPED):
        return with_reason(NO_ITEM, Reason.FLIP_SETTLES)
    if shell_count(state) == 1:
        truth = BELIEVES_LIVE if shared(state, LIVE) else BELIEVES_BLANK
        return NO_MOVE if belief == truth else with_reason(NO_ITEM, Reason.LAST_SHELL)
    if rules.dealer_counts and belief == NO_BELIEF:
        if has_seen(state, DEALER, CHAMBER):
            return with_reason(NO_ITEM, Reason.REMEMBERS)
        live, blank = unseen_counts(state, DEALER)
        if live == 0 or blank == 0:
            return with_reason(NO_ITEM, Reason.COUNTS)
    return NO_MOVE


@helper
def _wanted_items(state: State, rules: Constants) -> int:
    """Return the set of items that he would use now."""
    belief, shells = shared(state, BELIEF), shell_count(state)
    charges = of_seat(state, DEALER, CHARGES)
    wanted = 0
    if shells > 1:
        wanted |= bit(GLASS) if belief == NO_BELIEF else 0
        wanted |= bit(BEER) if belief != BELIEVES_LIVE else 0
        wanted |= bit(HANDCUFFS) if not is_restrained(state, PLAYER) else 0
    wanted |= bit(PHONE) if shells >= PHONE_MIN_SHELLS else 0
    wanted |= bit(SAW) if belief == BELIEVES_LIVE and not shared(state, SAWED) else 0
    wanted |= bit(INVERTER) if belief == BELIEVES_BLANK else 0
    if charges < rules.maximum[DEALER]:
        if rules.dealer_wastes_cigarettes or can_heal(state, DEALER, rules):
            wanted |= bit(CIGARETTES)
        if charges != 1 and not shared(state, DOSED) and not _lists_cigarettes(state, rules):
            wanted |= bit(MEDICINE)
    return wanted


@helper
def _can_steal(state: State, rules: Constants) -> bool:
    has_adrenaline = holds(of_seat(state, DEALER, HAND), ADRENALINE)
    return has_adrenaline and contains(rules.dealer_items, ADRENALINE)


@helper
def _lists_cigarettes(state: State, rules: Constants) -> bool:
    """Return whether he takes himself to have cigarettes in reach, which he prefers to medicine."""
    can_take = _can_steal(state, rules) and holds(of_seat(state, PLAYER, HAND), CIGARETTES)
    players = shared(state, LIST_CIGS) > 0 if rules.dealer_stale_list else can_take
    own = holds(of_seat(state, DEALER, HAND), CIGARETTES)
    return (own or players) and contains(rules.dealer_items, CIGARETTES)


@helper
def _first_in_hand(state: State, owner: int, items: int) -> int:
    hand, slot = of_seat(state, owner, HAND), 0
    while hand:
        if contains(items, front_item(hand)):
            return use_of(front_item(hand), owner, slot)
        hand, slot = after_front(hand), slot + 1
    return NO_MOVE


@helper
def _first_in_reach(state: State, items: int, rules: Constants) -> int:
    """Return a use of one of `items`, or NO_MOVE.

    He goes by his priority, and then takes the oldest in his hand or, with adrenaline, in p1's.
    """
    own = item_types(of_seat(state, DEALER, HAND))
    stealable = item_types(of_seat(state, PLAYER, HAND)) if _can_steal(state, rules) else 0
    items &= (own | stealable) & rules.dealer_items
    if not items:
        return NO_MOVE
    preferred = rules.dealer_priority
    while preferred and not contains(items, front_item(preferred)):
        preferred = after_front(preferred)
    if preferred:
        items = bit(front_item(preferred))
    return _first_in_hand(state, DEALER if items & own else PLAYER, items)


@helper
def dealer_choice(state: State, rules: Constants) -> tuple[int, float, int]:
    """Return his next move, its probability, and the move that he makes otherwise."""
    thought = _next_thought(state, rules)
    if thought != NO_MOVE:
        return thought, 1.0, NO_MOVE
    use = _first_in_reach(state, _wanted_items(state, rules), rules)
    if use != NO_MOVE:
        return with_reason(use, Reason.WANTS_ITEM), 1.0, NO_MOVE

    attack = rules.dealer_attacks[shared(state, LIVE), shared(state, BLANK)]
    if not shared(state, SAWED) and shared(state, BELIEF) != BELIEVES_BLANK:
        saw = _first_in_reach(state, bit(SAW), rules)
        if saw != NO_MOVE:
            self_shot = with_reason(shot_at(DEALER), Reason.SAW_GAMBLE)
            return with_reason(saw, Reason.SAW_GAMBLE), attack, self_shot
    if shared(state, AIM) != NO_AIM:
        target = PLAYER if shared(state, AIM) == AIM_PLAYER else DEALER
        return with_reason(shot_at(target), Reason.FOLLOWS_AIM), 1.0, NO_MOVE
    return (
        with_reason(shot_at(PLAYER), Reason.COIN),
        attack,
        with_reason(shot_at(DEALER), Reason.COIN),
    )


@helper
def learn(state: State, live: int) -> State:
    """Show him the chamber, and set his belief and aim by whether it will fire."""
    fires = acts_live(state, live)
    state = reveal(state, DEALER, CHAMBER, live)
    state = with_shared(state, BELIEF, BELIEVES_LIVE if fires else BELIEVES_BLANK)
    return with_shared(state, AIM, AIM_PLAYER if fires else AIM_SELF)


@helper
def _clear_memory(state: State) -> State:
    return with_shared(with_shared(with_shared(state, BELIEF, NO_BELIEF), AIM, NO_AIM), DOSED, 0)


@helper
def _play_thought(state: State, move: int, live: int) -> State:
    if get(move, REASON) == Reason.FLIP_SETTLES.value:
        return with_shared(replace_chamber(state, live, 1 - live), FLIPPED, 0)
    return learn(state, live)


@helper
def update_memory(state: State, move: int, branch: int, rules: Constants) -> State:
    """Update his belief, aim and record of medicine after a shot or an item."""
    item = get(move, ITEM)
    if item == NO_ITEM:
        return _clear_memory(state)
    if item == GLASS:
        return learn(state, branch)
    if item == BEER and not rules.dealer_keeps_belief:
        if shared(state, AIM) == AIM_SELF and not rules.dealer_keeps_aim:
            state = with_shared(state, AIM, NO_AIM)
        return with_shared(state, BELIEF, NO_BELIEF)
    if item == MEDICINE:
        return with_shared(state, DOSED, 1)
    if item == SAW:
        return with_shared(state, AIM, AIM_PLAYER)
    return state


@helper
def play_scripted(state: State, move: int, branch: int, rules: Constants) -> State:
    """Return the state after one branch of a move that the script made."""
    if is_thought(move):
        return _play_thought(state, move, branch)
    listed_players_items = _can_steal(state, rules)
    if get(move, ITEM) == INVERTER:
        # His inverter sets the chamber to live, whatever it was.
        state = learn(replace_chamber(pay_for(state, move), branch, 1), 1)
    else:
        state = update_memory(play_move(state, move, branch, rules), move, branch, rules)
    still_listed = listed_players_items and holds(of_seat(state, PLAYER, HAND), CIGARETTES)
    return with_shared(state, LIST_CIGS, int(still_listed))
