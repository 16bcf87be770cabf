"""Works out how Word would draw a run, from its styles, their ancestors and the theme."""

import colorsys
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from shortlist.cv.legibility import MIXED, Colour, Look, colour, first

# Each holds properties such as `rPr` and `pPr`. A later one overrides an earlier one.
Layers = tuple[Element, ...]

_THEME_SLOTS = {
    **dict.fromkeys(("background1", "bg1", "light1"), "lt1"),
    **dict.fromkeys(("background2", "bg2", "light2"), "lt2"),
    **dict.fromkeys(("text1", "tx1", "dark1"), "dk1"),
    **dict.fromkeys(("text2", "tx2", "dark2"), "dk2"),
}
_HIGHLIGHTS = {
    "red": "f00",
    "green": "0f0",
    "blue": "00f",
    "cyan": "0ff",
    "magenta": "f0f",
    "darkRed": "800000",
    "darkGreen": "008000",
    "darkBlue": "000080",
    "darkCyan": "008080",
    "darkMagenta": "800080",
    "darkYellow": "808000",
    "darkGray": "808080",
    "lightGray": "c0c0c0",
}
_OFF = ("0", "false", "off")
_OPAQUE = 100_000


class Styles:
    def __init__(self, styles: Element, theme: Element) -> None:
        self._by_id = {style.get("styleId"): style for style in styles.iter("style")}
        self._default_ids = {
            style.get("type"): key
            for key, style in self._by_id.items()
            if style.get("default", "0") not in _OFF
        }
        self.defaults: Layers = tuple(styles.findall("docDefaults/*"))
        self._theme = {"lt1": colour("white"), "dk1": colour("black")} | {
            slot.tag: colour(slot[0].get("lastClr") or slot[0].get("val"))
            for slot in theme.findall(".//clrScheme/*")
            if len(slot)
        }

    def chain(self, kind: str, reference: Element | None) -> Layers:
        """The style referred to, or else the default of its kind, after its ancestors."""
        key = self._default_ids.get(kind) if reference is None else reference.get("val")
        chain: list[Element] = []
        while key and (style := self._by_id.get(key)) is not None and style not in chain:
            chain.insert(0, style)
            key = value([style], "basedOn")
        return tuple(chain)

    def look(self, layers: Layers) -> Look:
        run = {each.tag: each for layer in layers for each in layer.findall("rPr/*")}
        size = run.get("szCs" if is_on(run.get("rtl")) or is_on(run.get("cs")) else "sz")
        shown = self._themed(run.get("color"), "val", "themeColor", "theme")
        is_clear = False
        if (fill := run.get("textFill")) is not None:
            shown = self.fill(fill)
            # For text, alpha measures transparency. For a shape it measures opacity.
            is_clear = shown is None or number(fill.find(".//alpha"), 0) > 0.92 * _OPAQUE
        if (outline := run.get("textOutline")) is not None and self.fill(outline) is not None:
            shown, is_clear = (None if self.fill(outline) != shown else shown), False
        return Look(
            marked_hidden=is_on(run.get("vanish")) or is_clear,
            points=number(size, 22) / 2,
            width_percent=number(run.get("w"), 100),
            spacing_points=number(run.get("spacing"), 0) / 20,
            colour=shown,
        )

    def shading(self, layers: Iterable[Element], path: str) -> Colour | None:
        found = last(layers, f"{path}/shd")
        if found is None or found.get("val") == "nil":
            return None
        if found.get("val") == "solid":
            return first(self._themed(found, "color", "themeColor", "theme"), colour("black"))
        if found.get("val", "clear") != "clear":
            return MIXED
        return self._themed(found, "fill", "themeFill", "themeFill")

    def run_shading(self, layers: Layers) -> Colour | None:
        highlight = value(layers, "rPr/highlight") or ""
        return first(colour(_HIGHLIGHTS.get(highlight, highlight)), self.shading(layers, "rPr"))

    def page_colour(self, background: Element) -> Colour | None:
        if background.find(".//fill") is not None:
            return MIXED
        return self._themed(background, "color", "themeColor", "theme")

    def fill(self, properties: Element) -> Colour | None:
        """The fill among a drawing's properties, or None if it is clear."""
        if any(each.tag in ("gradFill", "blipFill", "pattFill", "grpFill") for each in properties):
            return MIXED
        found = properties.find("solidFill/*")
        return None if found is None else self.drawing_colour(found)

    def drawing_colour(self, found: Element) -> Colour:
        name = found.get("lastClr") or found.get("val", "")
        base = self._theme.get(_THEME_SLOTS.get(name, name)) or colour(name)
        if base is None or any(each.tag not in ("lumMod", "lumOff") for each in found):
            return MIXED
        scale, offset = number(found.find("lumMod"), _OPAQUE), number(found.find("lumOff"), 0)
        return _lighten(base, scale / _OPAQUE, offset / _OPAQUE)

    def _themed(self, found: Element | None, plain: str, slot: str, prefix: str) -> Colour | None:
        """A theme colour wins over the plain one written beside it."""
        if found is None:
            return None
        name = found.get(slot, "")
        base = self._theme.get(_THEME_SLOTS.get(name, name))
        if base is None:
            return colour(found.get(plain))
        tint = int(found.get(f"{prefix}Tint", "FF"), 16) / 255
        shade = int(found.get(f"{prefix}Shade", "FF"), 16) / 255
        return _lighten(base, tint * shade, 1 - tint)


def cell_layers(
    style: Layers, table: Element, row: tuple[int, int], column: tuple[int, int]
) -> Layers:
    """A table's style with the parts that apply to one cell, placed as (index, out of)."""
    options = table.find("tblPr/tblLook")
    bits = int(options.get("val", "0"), 16) if options is not None else 0x4A0

    def wants(option: str, bit: int) -> bool:
        stated = None if options is None else options.get(option)
        return bool(bits & bit) if stated is None else stated not in _OFF

    has_head, has_side = wants("firstRow", 0x20), wants("firstColumn", 0x80)
    first_row, first_column = (1 if has_head else 0), (1 if has_side else 0)
    applies = {
        "wholeTable": True,
        f"band{(column[0] - first_column) % 2 + 1}Vert": not wants("noVBand", 0x400),
        f"band{(row[0] - first_row) % 2 + 1}Horz": not wants("noHBand", 0x200),
        "firstCol": has_side and column[0] == 0,
        "lastCol": wants("lastColumn", 0x100) and column[0] == column[1] - 1,
        "firstRow": has_head and row[0] == 0,
        "lastRow": wants("lastRow", 0x40) and row[0] == row[1] - 1,
    }
    return style + tuple(
        part
        for kind in filter(applies.get, applies)
        for layer in style
        for part in layer.findall(f"tblStylePr[@type='{kind}']")
    )


def last(layers: Iterable[Element], path: str) -> Element | None:
    found = [each for layer in layers for each in layer.findall(path)]
    return found[-1] if found else None


def value(layers: Iterable[Element], path: str) -> str | None:
    found = last(layers, path)
    return None if found is None else found.get("val")


def is_on(switch: Element | None) -> bool:
    return switch is not None and switch.get("val") not in _OFF


def number(element: Element | None, default: float, key: str = "val") -> float:
    try:
        return default if element is None else float(element.get(key, "").rstrip("%"))
    except ValueError:
        return default


def _lighten(base: Colour, scale: float, offset: float) -> Colour:
    hue, lightness, saturation = colorsys.rgb_to_hls(*(channel / 255 for channel in base))
    channels = colorsys.hls_to_rgb(hue, min(1, lightness * scale + offset), saturation)
    return tuple(round(255 * channel) for channel in channels)
