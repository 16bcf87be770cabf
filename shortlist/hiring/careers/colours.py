"""From the company's one colour to shades in which text can be read, whatever that colour is."""

import re
from dataclasses import dataclass

WHITE, BLACK = "#ffffff", "#000000"
# WCAG asks for 4.5. The rest is room for a browser's rounding.
_READABLE = 4.6
# The page and the darkest or lightest ground that a link stands on, as `base.css` has them.
_GROUNDS = {"light": (WHITE, "#ececec"), "dark": ("#1c1d23", "#2c2d36")}


@dataclass(frozen=True)
class Shades:
    fill: str  # The colour itself, for buttons.
    on_fill: str
    hover: str
    text: str  # For links, and for the edge of a button that would melt into the page.
    on_text: str
    soft: str  # A tint for `text` to stand on.


def read_colour(typed: str) -> str:
    if not (found := re.fullmatch(r"#?([0-9a-f]{3}|[0-9a-f]{6})", typed.strip().lower())):
        raise ValueError("Give a colour as six letters or digits, like #0b6b58.")
    return "#" + (found[1] if len(found[1]) == 6 else "".join(digit * 2 for digit in found[1]))


def shades(colour: str, scheme: str = "light") -> Shades:
    page, hardest = _GROUNDS[scheme]
    soft, far = _mix(page, colour, 0.1 if scheme == "light" else 0.2), _text_on(page)
    nearer = (_mix(colour, far, step / 50) for step in range(51))
    text = next(c for c in nearer if min(contrast(c, hardest), contrast(c, soft)) >= _READABLE)
    on_fill = _text_on(colour)
    hover = _mix(colour, _text_on(on_fill), 0.14)
    return Shades(colour, on_fill, hover, text, _text_on(text), soft)


def contrast(one: str, other: str) -> float:
    darker, lighter = sorted([_luminance(one), _luminance(other)])
    return (lighter + 0.05) / (darker + 0.05)


def _text_on(ground: str) -> str:
    """One of the two always has a contrast of 4.58 or more."""
    return WHITE if contrast(WHITE, ground) >= 4.55 else BLACK


def _channels(colour: str) -> bytes:
    return bytes.fromhex(colour[1:])


def _mix(one: str, other: str, share: float) -> str:
    pairs = zip(_channels(one), _channels(other), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def _luminance(colour: str) -> float:
    shares = (channel / 255 for channel in _channels(colour))
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in shares)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)
