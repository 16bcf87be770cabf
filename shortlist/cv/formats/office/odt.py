"""Reads OpenDocument text."""

import re
from dataclasses import dataclass, field, replace
from xml.etree.ElementTree import Element

from shortlist.cv.draft import Draft
from shortlist.cv.formats.office.archive import Archive
from shortlist.cv.formats.office.flow import Flow
from shortlist.cv.legibility import MIXED, Colour, Look, colour, first, is_out_of_sight, points
from shortlist.cv.reading import Problem, Unreadable

_FAMILIES = {
    "p": "paragraph",
    "h": "paragraph",
    "span": "text",
    "a": "text",
    **{name: name for name in ("section", "table", "table-row", "table-cell")},
}
_SHAPES = {"frame", "custom-shape", "rect", "ellipse", "circle", "polygon", "path"}
_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
# Struck-out revisions, comments, descriptions of pictures, and what only an editor uses.
_NOT_TEXT = {
    *("tracked-changes", "annotation", "desc", "binary-data", "note-citation", "ruby-text"),
    *("forms", "script", "table-of-content-source", "covered-table-cell"),
}
_SPACES = re.compile(r"[ \t\r\n]+")

# A style's settings by group and name, such as ("text", "color").
Properties = dict[tuple[str, str], str]


@dataclass(frozen=True)
class _Setting:
    """What the elements around a piece of text do to it."""

    look: Look = field(default_factory=Look)
    shading: Colour | None = None
    hidden: bool = False
    floats: bool = False
    in_paragraph: bool = False
    in_table: bool = False
    behind_body: bool = False


def read_odt(archive: Archive, draft: Draft) -> None:
    if archive.xml("META-INF/manifest.xml").find(".//encryption-data") is not None:
        raise Unreadable(Problem.PASSWORD)
    content, shared, flow = archive.xml("content.xml"), archive.xml("styles.xml"), Flow(draft)
    body = content.find("body/text")
    if body is None:
        raise Unreadable(Problem.DAMAGED)
    papers = [
        _fill(_properties(style), group)
        for tag, group in (("page-layout", "page-layout"), ("style", "drawing-page"))
        for style in shared.findall(f"automatic-styles/{tag}")
    ]
    flow.paper += [paper for paper in papers if paper is not None]

    # The margins and the body each have their own automatic styles, whose names can clash.
    margins = _Walker([*shared.findall("styles/*"), *shared.findall("automatic-styles/*")], flow)
    walker = _Walker([*shared.findall("styles/*"), *content.findall("automatic-styles/*")], flow)
    margins.read_margins(shared, "header")
    walker.inside(body, _Setting())
    margins.read_margins(shared, "footer")
    flow.finish()


class _Walker:
    def __init__(self, styles: list[Element], flow: Flow) -> None:
        self._styles = {(style.get("family"), style.get("name")): style for style in styles}
        self._flow = flow
        self._waiting: list[tuple[Element, _Setting]] = []

    def read_margins(self, shared: Element, kind: str) -> None:
        parts = [part for part in shared.findall(".//master-page/*") if part.tag.startswith(kind)]
        shown = [part for part in parts if part.get("display") != "false"]
        for part in {"".join(part.itertext()) or part: part for part in shown}.values():
            self.inside(part, _Setting(floats=True, behind_body=True))

    def inside(self, parent: Element, setting: _Setting) -> None:
        self._add(parent.text, setting)
        for child in parent:
            is_aside = child.tag in _SHAPES or child.tag in ("note", "g")
            if is_aside and setting.in_paragraph:
                # A shape or a note is often anchored in mid-sentence, so read it after the line.
                self._waiting.append((child, replace(setting, in_paragraph=False)))
            else:
                self._element(child, setting)
            self._add(child.tail, setting)

    def _element(self, element: Element, setting: _Setting) -> None:
        if element.tag in _CHARACTERS:
            # Four spaces already mark a gap between columns, so more are not needed.
            count = min(int(element.get("c", "1")), 4)
            self._flow.add(_CHARACTERS[element.tag] * count, setting.look)
        elif element.tag in _SHAPES:
            self._shape(element, setting)
        elif element.tag == "g":
            self._group(element, setting)
        elif element.tag in ("p", "h"):
            self._paragraph(element, self._styled(element, setting))
        elif element.tag == "hidden-text" and element.get("is-hidden") != "false":
            text = element.text or element.get("string-value")
            self._add(text, replace(setting, hidden=True))
        elif element.tag not in _NOT_TEXT:
            self.inside(element, self._styled(element, setting))

    def _paragraph(self, paragraph: Element, setting: _Setting) -> None:
        is_hidden = paragraph.find(".//hidden-paragraph[@is-hidden='true']") is not None
        hidden = setting.hidden or is_hidden
        self.inside(paragraph, replace(setting, in_paragraph=True, hidden=hidden))
        self._flow.end_line()
        waiting, self._waiting = self._waiting, []
        for element, around in waiting:
            self._element(element, around)
        if not (setting.floats or setting.in_table):
            self._flow.block += 1

    def _group(self, group: Element, setting: _Setting) -> None:
        behind = setting.behind_body or _is_behind(self._style("graphic", group.get("style-name")))
        hidden = setting.hidden or group.get("display") == "none"
        self.inside(group, replace(setting, behind_body=behind, hidden=hidden))

    def _shape(self, shape: Element, setting: _Setting) -> None:
        style = self._style("graphic", shape.get("style-name"))
        left, top, width, height = (
            points(shape.get(key)) or 0 for key in ("x", "y", "width", "height")
        )
        behind = setting.behind_body or _is_behind(style)
        fill = _fill(style, "graphic")
        if shape.find("image") is not None:
            self._flow.add_picture(width, height, behind=behind)
            fill = MIXED
        is_gone = shape.get("display") == "none" or is_out_of_sight(left, top, width or 200, height)
        is_gone |= setting.hidden
        if shape.get("anchor-type") == "as-char":
            fill = first(fill, setting.shading)
        elif not is_gone:
            # A frame that grows with its text, or a path, states no size.
            self._flow.add_shape(fill, width or 100, height or 100, behind=behind)
        look = _look(Look(), style)
        self.inside(shape, _Setting(look, fill, is_gone, floats=True))

    def _styled(self, element: Element, setting: _Setting) -> _Setting:
        family = _FAMILIES.get(element.tag)
        if family is None:
            return setting
        style = self._style(family, element.get("style-name"))
        own = _fill(style, "graphic") if family == "paragraph" else None
        indent = points(style.get(("paragraph", "margin-left"))) or 0
        is_gone = element.get("display") == "none" or is_out_of_sight(indent, 0, 200, 0)
        is_gone |= element.get("is-hidden") == "true" or element.get("visibility") == "collapse"
        return replace(
            setting,
            look=_look(setting.look, style),
            shading=first(_fill(style, "text"), own, _fill(style, family), setting.shading),
            hidden=setting.hidden or is_gone,
            in_table=setting.in_table or family == "table",
        )

    def _style(self, family: str, name: str | None) -> Properties:
        chain: list[Element] = []
        while (style := self._styles.get((family, name))) is not None and style not in chain:
            chain.insert(0, style)
            # After the last named ancestor comes the family's default, which has no name.
            name = style.get("parent-style-name")
        merged: Properties = {}
        for style in chain:
            own = _properties(style)
            if ("text", "color") in own:
                merged.pop(("text", "use-window-font-color"), None)
            size, inherited = own.get(("text", "font-size"), ""), merged.get(("text", "font-size"))
            if size.endswith("%") and (base := points(inherited)):
                own["text", "font-size"] = f"{base * float(size[:-1]) / 100:f}pt"
            merged |= own
        return merged

    def _add(self, text: str | None, setting: _Setting) -> None:
        if text and setting.in_paragraph:
            look = replace(setting.look, marked_hidden=True) if setting.hidden else setting.look
            self._flow.add(_SPACES.sub(" ", text), look, setting.shading, floats=setting.floats)


def _properties(style: Element) -> Properties:
    properties: Properties = {}
    for group in style:
        name = group.tag.removesuffix("-properties")
        properties |= {(name, key): value for key, value in group.items()}
        if group.find("background-image[@href]") is not None:
            properties[name, "fill"] = "bitmap"
    return properties


def _look(outer: Look, style: Properties) -> Look:
    text = {key: value for (group, key), value in style.items() if group == "text"}
    size = text.get("font-size", "100%")
    stated = outer.points * float(size[:-1]) / 100 if size.endswith("%") else points(size)
    spacing = points(text.get("letter-spacing", "").replace("normal", "0pt"))
    is_automatic = text.get("use-window-font-color") == "true"
    is_marked = text["display"] == "none" if "display" in text else outer.marked_hidden
    # LibreOffice writes an opacity of 0% beside the automatic colour, yet draws the text.
    is_clear = not is_automatic and "color" in text and _percent(text.get("opacity")) < 8
    return Look(
        marked_hidden=is_marked or is_clear,
        points=outer.points if stated is None else stated,
        width_percent=_percent(text.get("text-scale"), outer.width_percent),
        spacing_points=outer.spacing_points if spacing is None else spacing,
        colour=None if is_automatic else first(colour(text.get("color")), outer.colour),
    )


def _fill(style: Properties, group: str) -> Colour | None:
    match style.get((group, "fill")):
        case None:
            return colour(style.get((group, "background-color")))
        case "none":
            return None
        case "solid":
            opacity = _percent(style.get((group, "opacity")))
            fill = colour(style.get((group, "fill-color"))) if opacity == 100 else None
            return first(fill, MIXED) if opacity else None
    return MIXED


def _is_behind(style: Properties) -> bool:
    return style.get(("graphic", "run-through")) == "background"


def _percent(value: str | None, default: float = 100) -> float:
    return float(value[:-1]) if value and value.endswith("%") else default
