"""Reads DOCX, and the Word 2003 XML that shares its vocabulary."""

import posixpath
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

from shortlist.cv.draft import Draft
from shortlist.cv.formats.office.archive import Archive
from shortlist.cv.formats.office.flow import Flow
from shortlist.cv.formats.office.word_styles import Layers, Styles, cell_layers, is_on, last, number
from shortlist.cv.legibility import (
    MIXED,
    TINY_POINTS,
    Colour,
    colour,
    first,
    is_out_of_sight,
    points,
)
from shortlist.cv.reading import Problem, Unreadable

_TWIPS, _EMUS = 20, 12_700  # How many of each of Word's units make a point.
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "sym": " "}
# Struck-out revisions, pronunciation guides, and properties (where `tab` means a tab stop).
_NOT_TEXT = {"del", "moveFrom", "rt", "pPr", "rPr", "sdtPr", "sectPr"}
_VML_SHAPES = {"shape", "rect", "roundrect", "oval"}


@dataclass(frozen=True)
class _Setting:
    """What the elements around a piece of text do to it."""

    layers: Layers = ()
    shading: Colour | None = None
    hidden: bool = False
    floats: bool = False
    in_table: bool = False
    behind_body: bool = False
    # Within a group of VML shapes: how many points one of its units is, across and down.
    group_scale: tuple[float, float] | None = None


def read_docx(archive: Archive, draft: Draft) -> None:
    main = next(iter(_links(archive, "", "officeDocument").values()), "word/document.xml")
    document, links = archive.xml(main), _links(archive, main)

    def part(kind: str) -> Element:
        return archive.xml(next(iter(_links(archive, main, kind).values()), ""))

    def linked(key: str | None) -> Element:
        return archive.xml(links.get(key or "", ""))

    walker = _Walker(Styles(part("styles"), part("theme")), Flow(draft), linked)
    margins = _margins(document, part("settings"), linked)
    cited = {(each.tag, each.get("id")) for each in document.iter() if "noteRef" in each.tag}
    notes = [*part("footnotes"), *part("endnotes")]
    notes = [note for note in notes if (f"{note.tag}Reference", note.get("id")) in cited]
    walker.read(document, margins, notes)


def read_word_xml(root: Element, draft: Draft) -> None:
    nothing = Element("missing")
    margins = [(each, True) for each in root.iter() if each.tag in ("hdr", "ftr")]
    _Walker(Styles(root, nothing), Flow(draft), lambda _: nothing).read(root, margins, [])


def _links(archive: Archive, source: str, kind: str = "") -> dict[str, str]:
    folder, name = posixpath.split(source)
    listed = archive.xml(posixpath.join(folder, "_rels", f"{name}.rels"))
    return {
        link.get("Id", ""): posixpath.normpath(
            posixpath.join(folder, link.get("Target", ""))
        ).lstrip("/")
        for link in listed
        if link.get("Type", "").endswith(kind)
    }


def _margins(
    document: Element, settings: Element, linked: Callable[[str | None], Element]
) -> list[tuple[Element, bool]]:
    """Each different header and footer, and whether any page shows it."""
    has_title_page = any(map(is_on, document.iter("titlePg")))
    in_use = {"first": has_title_page, "even": is_on(settings.find("evenAndOddHeaders"))}
    different: dict[tuple[str, str], tuple[Element, bool]] = {}
    for reference in document.iter():
        if reference.tag in ("headerReference", "footerReference"):
            part = linked(reference.get("id"))
            is_shown = in_use.get(reference.get("type", ""), True)
            key = part.tag, "".join(text.text or "" for text in part.iter("t")) or str(id(part))
            if key not in different or (is_shown and not different[key][1]):
                different[key] = part, is_shown
    return list(different.values())


class _Walker:
    def __init__(self, styles: Styles, flow: Flow, linked: Callable[[str | None], Element]) -> None:
        self._styles, self._flow, self._linked = styles, flow, linked
        self._drawings: list[tuple[Element, _Setting]] = []

    def read(
        self, document: Element, margins: list[tuple[Element, bool]], notes: list[Element]
    ) -> None:
        body = document.find("body")
        if body is None:
            raise Unreadable(Problem.DAMAGED)
        for background in document.findall("background") + document.findall("bgPr/background"):
            if (paper := self._styles.page_colour(background)) is not None:
                self._flow.paper = [paper]

        def read_margins(tag: str) -> None:
            for part, is_shown in margins:
                if part.tag == tag:
                    self._inside(part, _Setting(hidden=not is_shown, floats=True, behind_body=True))

        read_margins("hdr")
        for part in (body, *notes):
            self._inside(part, _Setting())
        read_margins("ftr")
        self._flow.finish()

    def _inside(self, parent: Element, setting: _Setting) -> None:
        for child in _children(parent):
            match child.tag:
                case "p":
                    self._paragraph(child, setting)
                case "r":
                    self._run(child, setting)
                case "tbl":
                    self._table(child, setting)
                case "altChunk":
                    raise Unreadable(Problem.EMBEDDED)
                case "anchor" | "inline":
                    self._drawing(child, setting)
                case "wsp" | "pic":
                    self._shape(child, setting)
                case "group":
                    self._vml_group(child, setting)
                case tag if tag in _VML_SHAPES:
                    self._vml_shape(child, setting)
                case "relIds":
                    self._inside(self._linked(child.get("dm")), setting)
                case _:
                    self._inside(child, setting)

    def _paragraph(self, paragraph: Element, setting: _Setting) -> None:
        style = self._styles.chain("paragraph", paragraph.find("pPr/pStyle"))
        layers = (*setting.layers, *style, paragraph)
        frame = last(layers, "pPr/framePr")
        inner = replace(
            setting,
            layers=setting.layers + style,
            shading=first(self._styles.shading(layers, "pPr"), setting.shading),
            hidden=setting.hidden or _is_squeezed_out(layers, frame),
            floats=setting.floats or frame is not None,
        )
        self._inside(paragraph, inner)
        self._flow.end_line()
        # A text box is often anchored in mid-sentence, so it is read after the line.
        drawings, self._drawings = self._drawings, []
        for drawing, around in drawings:
            self._inside(drawing, around)
        if not (setting.floats or setting.in_table):
            self._flow.block += 1

    def _run(self, run: Element, setting: _Setting) -> None:
        style = self._styles.chain("character", run.find("rPr/rStyle"))
        layers = (*self._styles.defaults, *setting.layers, *style, run)
        look = self._styles.look(layers)
        if setting.hidden:
            look = replace(look, marked_hidden=True)
        shading = first(self._styles.run_shading(layers), setting.shading)
        for child in _children(run):
            if child.tag == "t":
                self._flow.add(_text_of(child), look, shading, floats=setting.floats)
            elif child.tag in _CHARACTERS:
                self._flow.add(_CHARACTERS[child.tag], look, shading)
            elif child.tag == "ruby":
                self._inside(child, setting)
            elif len(child):
                self._drawings.append((child, replace(setting, hidden=look.marked_hidden)))

    def _table(self, table: Element, setting: _Setting) -> None:
        style = self._styles.chain("table", table.find("tblPr/tblStyle"))
        behind = first(self._styles.shading((*style, table), "tblPr"), setting.shading)
        rows = list(_parts(table, "tr"))
        for down, row in enumerate(rows):
            height = row.find("trPr/trHeight[@hRule='exact']")
            is_flat = 0 < number(height, 0) <= TINY_POINTS * _TWIPS
            cells = list(_parts(row, "tc"))
            for across, cell in enumerate(cells):
                layers = cell_layers(style, table, (down, len(rows)), (across, len(cells)))
                own = self._styles.shading((*layers, cell), "tcPr")
                shading = first(own, self._styles.shading([row], "tblPrEx"), behind)
                inner = replace(setting, layers=layers, shading=shading, in_table=True)
                self._inside(cell, replace(inner, hidden=setting.hidden or is_flat))
        if not (setting.floats or setting.in_table):
            self._flow.block += 1

    def _drawing(self, drawing: Element, setting: _Setting) -> None:
        width, height = (number(drawing.find("extent"), 0, key) / _EMUS for key in ("cx", "cy"))
        left, top = (float(drawing.findtext(f"position{way}/posOffset") or 0) for way in "HV")
        is_gone = drawing.find("docPr[@hidden='1']") is not None
        is_gone |= is_out_of_sight(left / _EMUS, top / _EMUS, width, height)
        floats = drawing.tag == "anchor"
        behind = floats and (setting.behind_body or drawing.get("behindDoc") in ("1", "true"))
        if drawing.find(".//pic") is not None:
            self._flow.add_picture(width, height, behind=behind)
        # A group's parts are measured in the group's own units, so each is given the group's size.
        for part in drawing.iter():
            if (
                part.tag in ("wsp", "pic")
                and not is_gone
                and (floats or len(drawing.findall(".//spPr")) > 1)
            ):
                self._flow.add_shape(self._fill_of(part), width, height, behind=behind)
        shading = None if floats else setting.shading
        self._inside(drawing, _Setting((), shading, setting.hidden or is_gone, floats=True))

    def _shape(self, shape: Element, setting: _Setting) -> None:
        self._inside(shape, replace(setting, shading=first(self._fill_of(shape), setting.shading)))

    def _fill_of(self, shape: Element) -> Colour | None:
        properties, themed = shape.find("spPr"), shape.find("style/fillRef/*")
        if shape.tag == "pic":
            return MIXED
        if properties is None or properties.find("noFill") is not None:
            return None
        if themed is None or shape.find("style/fillRef[@idx='0']") is not None:
            return self._styles.fill(properties)
        return first(self._styles.fill(properties), self._styles.drawing_colour(themed))

    def _vml_group(self, group: Element, setting: _Setting) -> None:
        place = _VmlPlace(group, setting)
        across, _, down = group.get("coordsize", "").partition(",")
        # A group is 1,000 units each way unless it says otherwise.
        scale = place.width / (_units(across) or 1000), place.height / (_units(down) or 1000)
        inner = replace(setting, hidden=place.is_gone, behind_body=place.behind, group_scale=scale)
        self._inside(group, inner)

    def _vml_shape(self, shape: Element, setting: _Setting) -> None:
        place = _VmlPlace(shape, setting)
        fill = first(colour(shape.get("fillcolor", "white")), MIXED)
        if shape.find("imagedata") is not None:
            self._flow.add_picture(place.width, place.height, behind=place.behind)
            fill = MIXED
        elif shape.get("filled") in ("f", "false") or shape.find("fill[@opacity]") is not None:
            fill = None
        if place.floats and not place.is_gone:
            self._flow.add_shape(fill, place.width, place.height, behind=place.behind)
        self._inside(shape, _Setting((), fill, place.is_gone, floats=True))


class _VmlPlace:
    """Where a shape or a group lies, in Word's older drawing format. Sizes are in points."""

    def __init__(self, element: Element, setting: _Setting) -> None:
        rules = (rule.partition(":") for rule in element.get("style", "").split(";"))
        style = {name.strip(): value.strip() for name, _, value in rules}
        left, top = (points(style.get(f"margin-{side}")) or 0 for side in ("left", "top"))
        self.width, self.height = (
            points(style.get(side)) or _units(style.get(side, "")) * scale or 100
            for side, scale in zip(("width", "height"), setting.group_scale or (0, 0), strict=True)
        )
        self.floats = style.get("position") == "absolute" or setting.group_scale is not None
        self.behind = setting.behind_body or style.get("z-index", "").startswith("-")
        self.is_gone = setting.hidden or style.get("visibility") == "hidden"
        self.is_gone |= is_out_of_sight(left, top, self.width, self.height)


def _units(length: str) -> float:
    """A length that is a bare number, or else 0."""
    return points(f"{length.strip()}pt") or 0


def _text_of(element: Element) -> str:
    """Some programs put a break inside the text, where it does not belong."""
    text = (element.text or "").replace("\n", " ")
    for inner in element:
        text += _CHARACTERS.get(inner.tag, "") + (inner.tail or "").replace("\n", " ")
    return text


def _children(parent: Element) -> Iterator[Element]:
    for child in parent:
        if child.tag == "AlternateContent":
            # The other branches repeat the first for older programs.
            yield from (each for branch in child[:1] for each in _children(branch))
        elif child.tag not in _NOT_TEXT:
            yield child


def _parts(parent: Element, tag: str) -> Iterator[Element]:
    """A table's rows or a row's cells, even when wrapped in a content control."""
    for child in _children(parent):
        yield from [child] if child.tag == tag else _parts(child, tag)


def _is_squeezed_out(layers: Layers, frame: Element | None) -> bool:
    """Whether a paragraph is pushed off the page, or given no room to show in."""
    spacing, indent = last(layers, "pPr/spacing[@line]"), last(layers, "pPr/ind")
    is_exact = spacing is not None and spacing.get("lineRule") == "exact"
    if is_exact and 0 < number(spacing, 0, "line") <= TINY_POINTS * _TWIPS:
        return True
    left = number(indent, number(indent, 0, "start"), "left") + number(frame, 0, "x")
    return is_out_of_sight(left / _TWIPS, number(frame, 0, "y") / _TWIPS, 200, 0)
