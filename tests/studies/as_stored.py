"""Replays a study as its stored results were played: with ties going to the first move listed."""

from dataclasses import replace


def with_listed_ties(study):
    parts = {
        name: replace(part, rules=part.rules.replace(tie_break="listed"))
        for name, part in study.parts.items()
    }
    return replace(study, parts=parts)
