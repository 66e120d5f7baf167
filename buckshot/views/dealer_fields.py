"""The dealer's settings as form fields, for the editor and for setting up a round."""

from collections.abc import Container, Mapping

from buckshot.draw import forms
from buckshot.draw.markup import div, tag
from buckshot.model.rules import DEALER_FLAGS, Rules
from buckshot.views.rule_names import RULE_NAMES, rule_label

_YES_OR_NO = {"yes": "yes", "no": "no"}
_AS_SCRIPTED = {"": "as in this mode"}
_MENUS = {
    "dealer_counts": _AS_SCRIPTED | _YES_OR_NO,
    "dealer_coin": {
        **_AS_SCRIPTED,
        "fair": "a fair coin",
        "majority": "the majority",
        "bold": "the majority, or p1 on a tie",
        "odds": "the share of live shells",
        "attack": "p1 while any is live",
    },
    "dealer_beer_memory": {
        **_AS_SCRIPTED,
        "nothing": "nothing",
        "aim": "his aim",
        "belief": "his aim and belief",
    },
    "dealer_stale_list": _YES_OR_NO,
    "dealer_wastes_cigarettes": _YES_OR_NO,
}


def dealer_texts(rules: Rules) -> dict[str, str]:
    """Return each field's text. A setting that has no value of its own is empty."""
    return {
        name: "" if getattr(rules, name) in (None, ()) else rules.written(name)
        for name in DEALER_FLAGS
    }


def dealer_fields(
    texts: Mapping[str, str], message: tuple[str, ...], refused: Container[str] = ()
) -> str:
    """Render the fields. Each sends `message`, followed by its setting's name and its text."""
    usual = dealer_texts(Rules.game())

    def field(name: str) -> str:
        sent, label = (*message, name), rule_label(name)
        if name in _MENUS:
            control = forms.select(sent, _MENUS[name], texts[name], label)
        else:
            control = forms.text_box(sent, texts[name], label, invalid=name in refused)
        control += tag("code", "bs-caption", name)
        changed = texts[name] != usual[name]
        return forms.field(RULE_NAMES[name], control, about=Rules.about(name), changed=changed)

    return div("bs-fields bs-rules", *map(field, DEALER_FLAGS))
