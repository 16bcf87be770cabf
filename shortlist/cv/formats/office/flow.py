"""The text of a word processor's file, held until all that may lie behind it is known.

Such a file does not say where on the page its text falls. So a floating shape counts as lying
behind any text that it could plausibly reach: a white heading on a banner is then never flagged.
"""

from dataclasses import dataclass

from shortlist.cv.draft import Draft
from shortlist.cv.legibility import WHITE, Colour, Look

# In points: the least height of a paragraph, and the least size of a shape that can back a word.
_LINE = 10
_TALL = 400
_QUARTER_OF_A_PAGE = 595 * 842 / 4


@dataclass(slots=True)
class Span:
    text: str
    look: Look
    shading: Colour | None
    # Which paragraph or table of the body it is in; None in a text box, a header or a footer.
    block: int | None


@dataclass(frozen=True)
class Shape:
    fill: Colour
    height: float
    block: int | None
    is_behind_body: bool

    def may_back(self, span: Span) -> bool:
        if span.block is None:
            return True
        distance = abs(span.block - (self.block or 0))
        return self.is_behind_body and (self.height > _TALL or distance <= self.height / _LINE + 3)


class Flow:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._shapes: set[Shape] = set()
        self.spans: list[Span] = []
        self.paper: list[Colour] = [WHITE]
        self.block = 0

    def add(
        self, text: str, look: Look, shading: Colour | None = None, *, floats: bool = False
    ) -> None:
        self.spans.append(Span(text, look, shading, None if floats else self.block))

    def end_line(self) -> None:
        self.add("\n", Look())

    def add_shape(self, fill: Colour | None, width: float, height: float, *, behind: bool) -> None:
        if fill is not None and min(width, height) >= _LINE:
            self._shapes.add(Shape(fill, height, self.block, behind))

    def add_picture(self, width: float, height: float, *, behind: bool) -> None:
        self._draft.has_picture = True
        self._draft.has_large_picture |= not behind and width * height > _QUARTER_OF_A_PAGE

    def finish(self) -> None:
        for span in self.spans:
            backdrops = self.paper if span.shading is None else [span.shading]
            hidden = span.look.is_hidden_on(backdrops)
            if hidden and span.shading is None:
                fills = [shape.fill for shape in self._shapes if shape.may_back(span)]
                hidden = span.look.is_hidden_on(fills + backdrops)
            self._draft.add(span.text, hidden=hidden)
