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
    "dealer_priority": "Items that the dealer tries first, as in mg,beer",
    "dealer_never_uses": "Items that the dealer never uses",
    "dealer_counts": "The dealer counts shells",
    "dealer_coin": "Unsure, the dealer aims by",
    "dealer_beer_memory": "After a beer, the dealer keeps",
    "dealer_stale_list": "The dealer's item list can be stale",
    "dealer_wastes_cigarettes": "The dealer smokes when he cannot heal",
    "dealer_charges": "The dealer's own charges",
    "dealer_items_per_load": "Items dealt to the dealer at each load",
    "dealer_item_pool": "Items that the dealer is dealt",
    "drift_exempt_item": "Stolen item that the deal still counts",
    "deal_order": "Order in which seats draw items",
}


def rule_label(name: str) -> str:
    """Return a rule's plain name followed by its name in code, or only that if it has no other."""
    return f"{RULE_NAMES[name]} ({name})" if name in RULE_NAMES else name
