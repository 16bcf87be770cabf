"""Reads RTF. The libraries for it return hidden text as if it showed, and drop page headers."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from shortlist.cv.draft import Draft
from shortlist.cv.formats.office.flow import Flow, Span
from shortlist.cv.legibility import MIXED, Colour, Look, first, is_out_of_sight
from shortlist.cv.reading import MAX_TAGS, Problem, Unreadable

_TOKEN = re.compile(
    rb"\\([a-zA-Z]+)(-?\d{1,10})? ?|((?:\\'[0-9a-fA-F]{2}|\\[\\{}]|[^\\{}])++)|\\?(.)", re.DOTALL
)
_ESCAPE = re.compile(rb"\\'(..)|\\(.)|[\r\n]")
_CHARACTERS = {
    **dict.fromkeys(
        ("par", "line", "sect", "page", "column", "cell", "nestcell", "\n", "\r"), "\n"
    ),
    **dict.fromkeys(("emspace", "enspace", "qmspace", "~"), " "),
    "tab": "\t",
    "emdash": "—",
    "endash": "–",
    "bullet": "•",
    "_": "-",
    "lquote": "‘",
    "rquote": "’",
    "ldblquote": "“",
    "rdblquote": "”",
}
_CODE_PAGES = {
    77: "mac_roman",
    128: "cp932",
    129: "cp949",
    134: "gbk",
    136: "cp950",
    161: "cp1253",
    162: "cp1254",
    163: "cp1258",
    177: "cp1255",
    178: "cp1256",
    186: "cp1257",
    204: "cp1251",
    222: "cp874",
    238: "cp1250",
}
_ASIDES = {"shptxt", "footnote"} | {
    margin + pages for margin in ("header", "footer") for pages in ("", "l", "r", "f")
}
_TABLES = {"fonttbl", "colortbl", "stylesheet", "sn", "sv", "pict"}
# Besides these, a group that starts with \* is skipped unless it is one of those understood.
_SKIPPED = {"info", "fldinst", "nonesttables", "shprslt", "nonshppict", "xe", "tc", "listtable"}
_UNDERSTOOD = {"shpinst", "shppict", "nesttableprops", "background", "footnote", "cs", "ud"}
_TWIPS = 20


@dataclass
class _State:
    """What holds until the group's closing brace."""

    look: Look = field(default_factory=Look)
    highlight: Colour | None = None
    paragraph_shading: Colour | None = None
    destination: str = "text"
    floats: bool = False
    in_margin: bool = False
    deleted: bool = False
    font: int = 0
    style: tuple[str, int] = ("s", 0)
    depth: int = 0
    stand_in_length: int = 1
    # The properties of each group of shapes around this point, outermost first.
    shape_groups: tuple[dict[str, int], ...] = ()


def read_rtf(data: bytes, draft: Draft) -> None:
    if data.count(b"{") + data.count(b"\\") - data.count(b"\\'") > MAX_TAGS:
        raise Unreadable(Problem.TOO_COMPLEX)
    flow = Flow(draft)
    _Interpreter(flow).run(data)
    flow.finish()


def _tokens(data: bytes) -> Iterator[tuple[str, int | None, bytes]]:
    """Each control word with its number, or else a stretch of text."""
    position = 0
    while found := _TOKEN.match(data, position):
        word, number, text, symbol = found.groups()
        position = found.end() + (max(0, int(number or 0)) if word == b"bin" else 0)
        yield (word or symbol or b"").decode("latin-1"), int(number) if number else None, text


class _Interpreter:
    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self._state = _State()
        self._code_page = "cp1252"
        self._fonts: dict[int, str] = {}
        self._styles: dict[tuple[str, int], Look] = {}
        self._colours: list[Colour | None] = []
        self._channels: list[int] = []
        self._stand_in = 0
        self._half_letter = ""
        self._shape: dict[str, int] = {}
        self._shape_key = ""
        self._shape_start = 0
        # A row's shadings may come after its text, so the cells at each depth wait for its end.
        self._cells: defaultdict[int, list[list[Span]]] = defaultdict(lambda: [[]])
        self._shadings: list[Colour | None] = [None]

    def run(self, data: bytes) -> None:
        stack: list[_State] = []
        is_starred = False
        for word, number, text in _tokens(data):
            if word == "{":
                stack.append(replace(self._state))
            elif word == "}":
                self._close(stack[-1])
                self._state = stack.pop()
                if not stack:
                    return
            elif self._state.destination == "skipped":
                pass
            elif word in _SKIPPED or (is_starred and word not in _UNDERSTOOD):
                self._state.destination = "skipped"
            elif text:
                self._text(_ESCAPE.sub(_unescape, text))
            else:
                self._control(word, 1 if number is None else number)
            is_starred = word == "*"
        raise Unreadable(Problem.DAMAGED)

    def _control(self, word: str, number: int) -> None:
        self._stand_in = 0
        self._set_up(word, number)
        self._format(word, number)
        if word == "u":
            self._unicode(chr(number % 0x10000))
        elif word in _CHARACTERS:
            self._add(_CHARACTERS[word])
        self._structure(word, number)

    def _set_up(self, word: str, number: int) -> None:
        state = self._state
        match word:
            case "ansicpg" if number:
                self._code_page = {10000: "mac_roman", 65001: "utf-8"}.get(number, f"cp{number}")
            case "fcharset" if number in _CODE_PAGES:
                self._fonts[state.font] = _CODE_PAGES[number]
            case "red" | "green" | "blue":
                self._channels.append(number)
            case "uc":
                state.stand_in_length = number
            case "f" | "deff":
                state.font = number
            case "shp" | "background":
                state.destination = "paper" if state.destination == "background" else word
                self._shape, self._shape_start = {}, len(self._flow.spans)
            case "shpgrp":
                state.destination, self._shape = word, {}
                state.shape_groups += (self._shape,)
            case _ if word in _TABLES:
                state.destination = word
            case _ if word in _ASIDES:
                self._flow.end_line()
                self._state = _State(floats=True, font=state.font, in_margin=word != "shptxt")
                self._state.stand_in_length = state.stand_in_length
            case _ if word.startswith(("shp", "pic")):
                self._shape[word] = number

    def _format(self, word: str, number: int) -> None:
        state = self._state
        match word:
            case "plain":
                state.look, state.highlight, state.deleted = Look(), None, False
            case "pard":
                state.paragraph_shading, state.depth = None, 0
            case "s" | "cs" if state.destination == "stylesheet":
                state.style = word, number
            case "s" | "cs" if self._styles.get((word, number), Look()) != Look():
                state.look = self._styles[word, number]
            case "v":
                state.look = replace(state.look, marked_hidden=bool(number))
            case "fs":
                state.look = replace(state.look, points=number / 2)
            case "charscalex":
                state.look = replace(state.look, width_percent=number or 100)
            case "expndtw":
                state.look = replace(state.look, spacing_points=number / _TWIPS)
            case "cf":
                state.look = replace(state.look, colour=self._colour(number))
            case "highlight" | "cb" | "chcbpat":
                state.highlight = self._colour(number)
            case "cbpat":
                state.paragraph_shading = self._colour(number)
            case "deleted":
                state.deleted = bool(number)

    def _structure(self, word: str, number: int) -> None:
        state = self._state
        match word:
            case "par":
                if not (state.floats or state.depth):
                    self._flow.block += 1
            case "intbl":
                state.depth = max(state.depth, 1)
            case "itap":
                state.depth = number
            case "trowd":
                self._shadings = [None]
                state.depth = max(state.depth, 1)
            case "clcbpat" | "clcbpatraw":
                self._shadings[-1] = self._colour(number)
            case "cellx":
                self._shadings.append(None)
            case "cell" | "nestcell":
                self._cells[1 if word == "cell" else state.depth].append([])
            case "row" | "nestrow":
                depth = 1 if word == "row" else state.depth
                cells = self._cells.pop(depth, [])
                for spans, shading in zip(cells, self._shadings, strict=False):
                    for span in spans:
                        span.shading = first(span.shading, shading)
                    if depth > 1:
                        self._cells[depth - 1][-1] += spans

    def _text(self, raw: bytes) -> None:
        state = self._state
        match state.destination:
            case "text":
                # After a Unicode letter comes a stand-in for programs that cannot show it.
                raw, self._stand_in = raw[self._stand_in :], max(0, self._stand_in - len(raw))
                self._add(raw.decode(self._fonts.get(state.font, self._code_page), "replace"))
            case "colortbl":
                for _ in range(raw.count(b";")):
                    self._colours.append(
                        tuple(self._channels) if len(self._channels) == 3 else None
                    )
                    self._channels = []
            case "stylesheet" if raw.strip():
                self._styles[state.style] = state.look
            case "sn":
                self._shape_key = raw.decode("latin-1").strip()
            case "sv" if re.fullmatch(rb"-?\d{1,10}", raw.strip()):
                self._shape[self._shape_key] = int(raw)

    def _unicode(self, letter: str) -> None:
        self._stand_in = self._state.stand_in_length
        if "\ud800" <= letter < "\udc00":
            self._half_letter = letter
        else:
            pair, self._half_letter = self._half_letter + letter, ""
            self._add(pair.encode("utf-16", "surrogatepass").decode("utf-16", "ignore"))

    def _add(self, text: str) -> None:
        state = self._state
        if text and state.destination == "text" and not state.deleted:
            shading = first(state.highlight, state.paragraph_shading)
            self._flow.add(text, state.look, shading, floats=state.floats)
            if state.depth:
                self._cells[state.depth][-1].append(self._flow.spans[-1])

    def _close(self, outer: _State) -> None:
        inner, shape = self._state, self._shape
        if inner.floats and not outer.floats:
            self._flow.end_line()
        if inner.destination == outer.destination:
            return
        if inner.destination == "pict":
            width, height = (shape.get(f"pic{side}goal", 0) / _TWIPS for side in "wh")
            scale = shape.get("picscalex", 100) / 100
            self._flow.add_picture(
                width * scale, height * scale, behind=outer.destination != "text"
            )
            shape["fillType"] = 1
        elif inner.destination == "paper" and (paper := _fill(shape)) is not None:
            self._flow.paper = [paper]
        elif inner.destination == "shp":
            self._place_shape(in_margin=outer.in_margin)

    def _place_shape(self, *, in_margin: bool) -> None:
        shape, fill = self._shape, _fill(self._shape)
        # Only the outermost group has a place on the page. Each part takes a share of its size.
        whole, *_ = nested = (*self._state.shape_groups, shape)
        edges = ("shpleft", "shptop", "shpright", "shpbottom")
        left, top, right, bottom = (whole.get(edge, 0) / _TWIPS for edge in edges)
        width, height = right - left, bottom - top
        for group, part in pairwise(nested):
            width *= _share(part, group, "Left", "Right")
            height *= _share(part, group, "Top", "Bottom")
        # LibreOffice does not say that a shape is behind the text, only that text runs through it.
        behind = in_margin or bool(whole.get("shpfblwtxt")) or whole.get("shpwr") == 3
        is_gone = any(each.get("fHidden") for each in nested)
        is_gone |= is_out_of_sight(left, top, width, height)
        if not is_gone:
            self._flow.add_shape(fill, width, height, behind=behind)
        for span in self._flow.spans[self._shape_start :]:
            # Only a stated fill counts, since programs differ on whether the default is white.
            span.shading = first(span.shading, fill if "fillColor" in shape else None)
            if is_gone:
                span.look = replace(span.look, marked_hidden=True)

    def _colour(self, index: int) -> Colour | None:
        return self._colours[index] if 0 < index < len(self._colours) else None


def _fill(shape: dict[str, int]) -> Colour | None:
    if shape.get("fillType"):
        return MIXED
    if not shape.get("fFilled", 1):
        return None
    return tuple((shape.get("fillColor", 0xFFFFFF) & 0xFFFFFF).to_bytes(3, "little"))


def _share(part: dict[str, int], group: dict[str, int], start: str, end: str) -> float:
    """How much of its group a part spans between two edges: all, if either does not say."""
    length = part.get(f"rel{end}", 0) - part.get(f"rel{start}", 0)
    whole = group.get(f"group{end}", 0) - group.get(f"group{start}", 0)
    return length / whole if whole and f"rel{end}" in part else 1


def _unescape(escape: re.Match[bytes]) -> bytes:
    return bytes.fromhex(escape[1].decode()) if escape[1] else escape[2] or b""
