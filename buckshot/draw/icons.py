"""SVG icons. Outlines take the colour of the text around them, so they suit any theme."""

import html

from buckshot.draw.theme import BEST, BLANK, BRASS, LIVE
from buckshot.model.items import Item
from buckshot.model.position import Shell
from buckshot.model.seats import Seat

_STEEL = "#aab4bf"
_SLATE = "#5f6b78"
_WOOD = "#b5763c"
_PAPER = "#f6f1e5"
_LENS = "#bfe3f5"
_SCREEN = "#a5dba0"
_SOOT = "#22201d"
_FACES = ("#f0c98f", "#cfd6dc", "#c9aee6", "#9fd6c2")

_ITEMS = {
    Item.GLASS: (
        f'<path d="M18 21l3-3 8 8a2.1 2.1 0 0 1-3 3z" fill="{_WOOD}"/>'
        f'<circle cx="13" cy="13" r="10" fill="{BRASS}"/>'
        f'<circle cx="13" cy="13" r="7.3" fill="{_LENS}" stroke="none"/>'
        '<path d="M8.5 13A4.5 4.5 0 0 1 13 8.5" stroke="#fff" stroke-width="1.8"/>'
    ),
    Item.BEER: (
        f'<path d="M11 3h10l2.5 4v19L21 29H11l-2.5-3V7z" fill="{_STEEL}"/>'
        f'<path d="M8.5 8h15v17h-15z" fill="{BRASS}"/>'
        f'<ellipse cx="16" cy="16.5" rx="4.3" ry="5" fill="{_PAPER}" stroke="none"/>'
        f'<path d="M16 13l2.2 3.5L16 20l-2.2-3.5z" fill="{LIVE}" stroke="none"/>'
    ),
    Item.CIGARETTES: (
        '<path d="M10 12V6h4v6M14 12V2.5h4V12M18 12V7.5h4V12" fill="#e9a45b"/>'
        f'<rect x="7" y="12" width="18" height="17.5" rx="1.5" fill="{_PAPER}"/>'
        f'<path d="M7 12h18v6l-9 5-9-5z" fill="{BEST}"/>'
    ),
    Item.HANDCUFFS: (
        '<path d="M8 12C8 2 24 2 24 12" stroke-width="2.2" stroke-dasharray="2 3.3"/>'
        f'<path d="M5.5 11.5h5v5h-5zM21.5 11.5h5v5h-5z" fill="{_SLATE}"/>'
        f'<path fill="{_STEEL}" fill-rule="evenodd" d="M8 15a7 7 0 1 0 .01 0zm0 3a4 4 0 1 0 .01 0z'
        'M24 15a7 7 0 1 0 .01 0zm0 3a4 4 0 1 0 .01 0z"/>'
    ),
    Item.SAW: (
        '<g transform="rotate(-28 16 16)">'
        f'<path d="M0 14l21-4v10l-2 2.5-2-2.5-2 2.5-2-2.5-2 2.5L9 20l-2 2.5L5 20l-2 '
        f'2.5L0 20z" fill="{_STEEL}"/><path fill="{_WOOD}" fill-rule="evenodd" '
        'd="M20 9h7q4 0 4 4v7q0 3-3 3h-8zM24 13v6h3.5v-6z"/></g>'
    ),
    Item.PHONE: (
        '<path d="M20.5 7V2" stroke-width="2.4"/>'
        f'<rect x="9" y="6.5" width="14" height="23.5" rx="3" fill="{_SLATE}"/>'
        f'<path d="M11.5 9.5h9v7h-9z" fill="{_SCREEN}" stroke="none"/>'
        '<path d="M12.5 20h8M12.5 23.3h8M12.5 26.6h8" stroke="#fff" stroke-width="1.9"'
        ' stroke-dasharray="0 3.5"/>'
    ),
    Item.ADRENALINE: (
        '<g transform="rotate(45 16 16)"><path d="M16 26v8M16 6V0M12 -.5h8M10 6h12"/>'
        f'<path d="M12 6h8v17l-4 3-4-3z" fill="{_PAPER}"/>'
        '<path d="M12 13h8v10l-4 3-4-3z" fill="#f08a3c"/><path d="M12 16.5h3M12 20h3"/></g>'
    ),
    Item.INVERTER: (
        f'<rect x="3" y="5" width="26" height="22" rx="4" fill="{_PAPER}"/>'
        f'<g stroke-width="2.4"><path d="M8 12h15m-3.5-3.2L23 12l-3.5 3.2" stroke="{LIVE}"/>'
        f'<path d="M24 20H9m3.5-3.2L9 20l3.5 3.2" stroke="{BLANK}"/></g>'
    ),
    Item.MEDICINE: (
        '<rect x="8" y="8" width="16" height="21.5" rx="2.5" fill="#a678cf"/>'
        f'<rect x="6.5" y="3" width="19" height="5.5" rx="1.3" fill="{_PAPER}"/>'
        f'<path d="M8 13h16v12H8z" fill="{_PAPER}"/>'
        '<path d="M16 16v6M13 19h6" stroke="#7d4bab" stroke-width="2.4"/>'
    ),
    Item.JAMMER: (
        '<path d="M16 17V9M11.5 5.5a6 6 0 0 0 0 7M20.5 5.5a6 6 0 0 1 0 7'
        'M8 3a10.5 10.5 0 0 0 0 11M24 3a10.5 10.5 0 0 1 0 11"/>'
        f'<circle cx="16" cy="8.5" r="1.8" fill="{LIVE}"/>'
        f'<rect x="4" y="17" width="24" height="12" rx="2.5" fill="{_SLATE}"/>'
        f'<path d="M8 23h3l2-3 3 6 3-6 2 3h3" stroke="{_SCREEN}"/>'
    ),
    Item.REMOTE: (
        '<g transform="rotate(25 16 16)">'
        f'<rect x="10" y="2" width="12" height="28" rx="3.5" fill="{_STEEL}"/>'
        f'<circle cx="16" cy="8" r="2.7" fill="{LIVE}" stroke="none"/>'
        '<path d="M16 13.5l3.5 4.5h-7zM16 26l3.5-4.5h-7z" fill="#333c46" stroke="none"/></g>'
    ),
}

_HULL = "M3 31V5q0-3 3-3h8q3 0 3 3v26z"
_BASE = f'<path d="M3 30h14v6h1.5v2.5h-17V36H3z" fill="{BRASS}"/>'
_QUESTION = '<path d="M6.8 13a3.3 3.3 0 1 1 5 2.8Q10 17 10 19.5M10 23.5v.1" stroke-width="1.8"/>'

# A live shell is solid with a burst, and a blank is hollow with a ring: they differ without colour.
_SHELLS = {
    Shell.LIVE: (
        f'<path d="{_HULL}" fill="{LIVE}"/>{_BASE}<path fill="#fff" stroke="none" '
        'd="M10 9.5l1.6 5 4 2-4 2-1.6 5-1.6-5-4-2 4-2z"/>'
    ),
    Shell.BLANK: (
        f'<path d="{_HULL}" fill="{BLANK}" fill-opacity=".22"/>{_BASE}'
        f'<circle cx="10" cy="16.5" r="3.8" stroke="{BLANK}" stroke-width="2.2"/>'
    ),
    Shell.UNTOLD: (
        f'<g opacity=".55"><path d="{_HULL}" stroke-dasharray="2.5 2.5"/>{_QUESTION}</g>{_BASE}'
    ),
}


def item_icon(item: Item) -> str:
    """Return an item's icon. An item with no drawing gets a tile with its initial."""
    return _svg("bs-icon", 32, 32, _ITEMS.get(item) or _letter_tile(item.label[0]))


def _letter_tile(letter: str) -> str:
    return (
        f'<rect x="4" y="4" width="24" height="24" rx="4" fill="{_PAPER}"/>'
        f'<text x="16" y="22" font-size="17" text-anchor="middle" fill="{_SLATE}" stroke="none">'
        f"{html.escape(letter)}</text>"
    )


def shell_icon(shell: Shell) -> str:
    """Return a shell standing on its base. `UNTOLD` draws one of unknown type."""
    return _svg("bs-shell", 20, 40, _SHELLS[shell])


def charge_icon() -> str:
    """Return a lightning bolt, which the stylesheet fills."""
    return _svg("bs-bolt", 16, 24, '<path d="M10.5 1.5L2 13.5h5l-1.5 9L14 10H9z"/>')


def shotgun_icon(*, sawed: bool) -> str:
    """Return the shotgun. A sawed-off piece is drawn as a dashed outline."""
    if sawed:
        muzzle = (
            '<path d="M156 8h42v6h-42" stroke-dasharray="2 3" opacity=".5"/>'
            f'<path d="M152 2l-2.5 5 4 4-4 4 2.5 6" stroke="{LIVE}" stroke-width="2"/>'
        )
    else:
        muzzle = f'<path d="M192 8V5.5h3V8M140 14h42v4.5h-42" fill="{_SLATE}"/>'
    body = (
        f'{muzzle}<path d="M94 8h{53 if sawed else 104}v6H94z" fill="{_STEEL}"/>'
        f'<path d="M94 14h20v4.5H94z" fill="{_SLATE}"/>'
        '<path d="M64 21q0 8 8 8t8-8M71 21q0 3 2 4.5"/>'
        f'<path d="M2 17l38-2q6 1 9-2l11-4v12q-9 1-13 7l-5-3L5 37z" fill="{_WOOD}"/>'
        f'<path d="M60 9q3-2 8-2h30v14H60z" fill="{_SLATE}"/>'
        f'<path d="M76 11h15v4H76z" fill="{BRASS}" stroke="none"/>'
        f'<rect x="108" y="13" width="35" height="9" rx="3" fill="{_WOOD}"/>'
        '<path d="M116 16v3m5-3v3m5-3v3m5-3v3m5-3v3" opacity=".5"/>'
    )
    return _svg("bs-shotgun", 200, 40, body)


def face_icon(seat: Seat, *, is_dealer: bool, is_out: bool) -> str:
    """Return a face in the seat's colour. The dealer wears a croupier's visor and a bow tie."""
    features = (
        '<path d="M11 17l6 6m0-6l-6 6M23 17l6 6m0-6l-6 6M15 30q5-4 10 0"/>'
        if is_out
        else '<path d="M14 19v3M26 19v3" stroke-width="3.4"/><path d="M15 29q6 2 10-1"/>'
    )
    outfit = (
        f'<path d="M4 11q16-6 32 0l3 6q-19-5-38 0z" fill="{BEST}"/>'
        f'<path d="M12 34l16 7v-7l-16 7z" fill="{LIVE}"/>'
    )
    head = f'<circle cx="20" cy="20" r="17" fill="{_SLATE if is_out else _FACES[seat]}"/>'
    body = f'<g stroke="{_SOOT}" stroke-width="1.6">{head}{features}{outfit * is_dealer}</g>'
    return _svg("bs-face", 40, 40, body)


def crosshair_icon() -> str:
    sights = '<circle cx="20" cy="20" r="16"/><path d="M20 1v6M20 33v4M1 20h6M33 20h6"/>'
    return _svg("bs-sights", 40, 40, f'<g stroke="{LIVE}" stroke-width="1.4">{sights}</g>')


def blast_icon() -> str:
    """Return a muzzle flash that starts at the icon's centre and points right."""
    flame = "M0 0l14-20 3 12 23-13-8 15 28 6-28 6 8 15L17 8l-3 12z"
    layers = f'<path d="{flame}" fill="#f08a3c"/>'
    layers += f'<path d="{flame}" fill="#fff3b0" transform="scale(.6)"/>'
    return _svg("bs-flame", 120, 60, f'<g stroke="none" transform="translate(60 30)">{layers}</g>')


def crown_icon() -> str:
    return _svg("bs-prize", 30, 20, f'<path d="M4 19L1 4l8 6 6-9 6 9 8-6-3 15z" fill="{BRASS}"/>')


def _svg(classes: str, width: int, height: int, body: str) -> str:
    return f'<svg class="{classes}" viewBox="0 0 {width} {height}" aria-hidden="true">{body}</svg>'
