"""A hurried user: seeded clicks, keys and text, some doubled and some aimed at old screens."""

import html
import random
import re
import string
from collections import deque

from buckshot.views.base.display import Display, controls_in

KEYS = [*string.ascii_letters, *"123456789" * 3, *"lb" * 8, "Escape"]
TEXTS = ["", " ", "0", "2", "3", "-1", "99", "1.5", "x", "<b>", "p1", "\u0436"]


def use_at_random(view, seed, steps, check, texts=(), avoid=lambda message: False):
    """Send random input to a view on a `SerialRunner`, and call `check()` at every drawing.

    Args:
        texts: More text to type, such as lines that the view accepts.
        avoid: Whether to leave out a message, such as one that starts a long job.
    """
    rng, drawings = random.Random(seed), deque(maxlen=4)

    def show(drawing):
        assert "Something failed" not in drawing and "The search failed" not in drawing
        drawings.append(drawing)
        check()

    display = Display(view, show)
    for _ in range(steps):
        drawing = drawings[-1] if rng.random() < 0.8 else rng.choice(drawings)
        number = int(re.search(r'data-drawing="(\d+)"', drawing)[1])
        message = _random_message(rng, drawing, [*TEXTS, *texts])
        for _ in range(0 if avoid(message) else rng.choice([1, 1, 1, 2])):
            display.receive(number, message)
        for _ in range(rng.choice([0, 1, 5, 50])):
            if view.runner.has_work:
                view.runner.step()
    view.close()


def _random_message(rng, drawing, texts):
    if " data-keys" in drawing and rng.random() < 0.4:
        return ["key", rng.choice(KEYS)]
    control = rng.choice(list(controls_in(drawing)))
    if not control.is_field:
        return control.message
    element = next(
        found[0]
        for found in re.finditer(r"<select.*?</select>|<input[^>]*>", drawing, re.DOTALL)
        if control in controls_in(found[0])
    )
    if element.startswith("<select"):
        value = html.unescape(rng.choice(re.findall(r'<option value="([^"]*)"', element)))
    elif 'type="checkbox"' in element:
        value = rng.random() < 0.5
    elif 'type="range"' in element:
        ends = (int(re.search(rf' {end}="(\d+)"', element)[1]) for end in ("min", "max"))
        value = str(rng.randint(*ends))
    else:
        value = rng.choice(texts)
    return [*control.message, value]
