"""Help, hints and Tab completion for the narration language."""

from __future__ import annotations

from buckshot.model.items import Item
from buckshot.model.opponents import OPPONENT_NAMES
from buckshot.model.presets import MODES
from buckshot.model.rules import DEALER_FLAGS, RULE_FLAGS
from buckshot.play.tracking import commands
from buckshot.play.tracking.state import RunState
from buckshot.play.tracking.tracker import Tracker
from buckshot.play.tracking.words import SEAT_NAMES

HELP = f"""\
Events, by the seat to move (a line may start with that seat; #k picks a copy of an item)
  shot self|pN live|blank       beer live|blank, or eject      mg live|blank|unseen
  phone K live|blank (the chamber is 1)      phone unseen      phone (when it says nothing)
  use ITEM [pN]      use med ok|bad      use adr      use adr pN ITEM ...
  load 2L3B [p1=saw,mg p2=beer,cig]
Corrections
  give pN ITEM...    take pN ITEM    order pN ITEM...    hp pN C    charges C    seats N
  turn pN    cuff pN    uncuff pN    saw    invert    set POSITION, or pos
  undo    redo    log    fix N LINE    insert N LINE    delete N
  Join several of those three with ; and end with ; drop to drop lines that no longer follow.
The run
  next [CHARGES]    double [CHARGES]    new [CHARGES]    round N
Setup
  seat pN    mode M    opponent [dealer|rivals|minimiser]    reloads N    rule NAME VALUE    rules
Other
  advise, go or an empty line    state    board    save FILE    help    quit, or exit
Items: {" ".join(map(str, Item))}"""

_AT_THE_PROMPT = "advise go state board rules log undo redo fix insert delete save help quit exit"
_ON_HANDS = ("give", "take", "order")
_ARGUMENTS = {
    **dict.fromkeys((*_ON_HANDS, "hp", "turn", "cuff", "uncuff", "seat"), SEAT_NAMES),
    "mode": MODES,
    "opponent": tuple(OPPONENT_NAMES.values()),
    "rule": tuple(name.replace("_", "-") for name in (*RULE_FLAGS, *DEALER_FLAGS)),
}
_SHORT_FORMS = {"use beer": ("beer", "eject"), "use mg": ("mg",), "use phone": ("phone",)}


def what_follows(run: RunState) -> str:
    """Return a hint about the commands that continue from a finished round."""
    if run.may_double:
        return "Type double CHARGES to play on with these items, or new to cash out."
    return "Type next CHARGES for the round that follows."


def next_words(tracker: Tracker, typed: str) -> list[str]:
    """Return the completions of the last word of `typed`. Only possible events are offered."""
    done = typed.lower().split(" ")[:-1]
    if len(done) > 1 and done[0] in _ON_HANDS:
        return list(map(str, Item))
    lines = [*commands.COMMANDS, *_AT_THE_PROMPT.split()]
    lines += [f"{verb} {word}" for verb, words in _ARGUMENTS.items() for word in words]
    for line in tracker.possible():
        line = line.partition(" ")[2] if line.startswith(SEAT_NAMES) else line
        lines.append(line)
        for long, shorts in _SHORT_FORMS.items():
            lines += [line.replace(long, short) for short in shorts if line.startswith(long)]
    following = (
        words[len(done) :] for words in map(str.split, lines) if words[: len(done)] == done
    )
    return sorted({words[0] for words in following if words})
