"""Plain names for the rules that the editor and the sensitivity panel offer."""

RULE_NAMES = {
    "reload_turn": "First to move after a reload",
    "saw_survives": "A sawed barrel survives a reload",
    "clear_cuffs": "A reload removes handcuffs",
    "items_per_load": "Items dealt at each load",
    "item_limit": "Most items that a deal fills up to",
    "med_success": "Chance that medicine heals",
    "med_heal": "Charges that medicine restores",
    "heal_floor": "Fewest charges at which one can heal",
    "drift_exempt_item": "Stolen item that the deal still counts",
    "deal_order": "Order in which seats draw items",
}


def rule_label(name: str) -> str:
    """Return a rule's plain name followed by its name in code, or only that if it has no other."""
    return f"{RULE_NAMES[name]} ({name})" if name in RULE_NAMES else name
