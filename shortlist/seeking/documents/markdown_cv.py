"""Parses a Markdown CV into blocks, whose bullets can be picked and put in order."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from pydantic import BaseModel

from shortlist.engine.markup import text_of

_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
# Anything else in angle brackets is the user's own words, as in "List<String>".
_HTML = re.compile(
    r"<!--|</?(?:a|b|i|u|p|em|strong|span|div|center|small|sub|sup|code|img|hr|br|table|[uo]l|h[1-6]"
    r"|details|summary|section|font|style)[\s/>]"
)


class Span(BaseModel):
    text: str
    bold: bool = False
    italic: bool = False
    link: str = ""


class Block(BaseModel):
    kind: Literal["heading", "paragraph", "list", "item"]
    level: int = 0
    spans: list[Span] = []
    children: list["Block"] = []

    @property
    def lines(self) -> list[str]:
        own = "".join(span.text for span in self.spans).splitlines()
        return [*own, *(line for child in self.children for line in child.lines)]

    @property
    def text(self) -> str:
        return " ".join(self.lines)


def is_markdown(filename: str) -> bool:
    return filename.lower().endswith((".md", ".markdown"))


def parse(markdown: str) -> list[Block]:
    return list(_blocks(SyntaxTreeNode(MarkdownIt().parse(markdown))))


def jobs(blocks: Sequence[Block]) -> list[Block]:
    """The list under each job, which is one whose heading or first lines give a year."""
    found, above = [], ""
    for block in blocks:
        if block.kind == "list":
            if _YEAR.search(above):
                found.append(block)
            above = ""
        else:
            above = block.text if block.kind == "heading" else f"{above} {block.text}"
    return found


def bullets(blocks: Sequence[Block]) -> list[list[str]]:
    return [[item.text for item in job.children] for job in jobs(blocks)]


def tailored(blocks: Sequence[Block], picked: Sequence[int]) -> list[Block]:
    """Bullets are numbered from 1 through all the jobs. None can move to another job."""
    copy, first = [block.model_copy() for block in blocks], 1
    for job in jobs(copy):
        own = dict(enumerate(job.children, start=first))
        first += len(own)
        job.children = [own[n] for n in dict.fromkeys(picked) if n in own] or job.children[:1]
    return copy


def _blocks(parent: SyntaxTreeNode) -> Iterator[Block]:
    for node in parent.children:
        match node.type:
            case "heading":
                yield Block(kind="heading", level=int(node.tag[1]), spans=list(_spans(node)))
            case "paragraph":
                yield Block(kind="paragraph", spans=list(_spans(node)))
            case "bullet_list" | "ordered_list":
                yield Block(kind="list", children=list(_blocks(node)))
            case "list_item":
                yield Block(kind="item", children=list(_blocks(node)))
            case "blockquote":
                yield from _blocks(node)
            case _:
                is_html = node.type == "html_block" and _HTML.match(node.content.lstrip())
                text = text_of(node.content) if is_html else node.content
                if text.strip():
                    yield Block(kind="paragraph", spans=[Span(text=text.strip())])


def _spans(parent: SyntaxTreeNode, **style: object) -> Iterator[Span]:
    for node in parent.children:
        match node.type:
            case "text" | "code_inline":
                yield Span(text=node.content, **style)
            case "softbreak" | "hardbreak":
                yield Span(text="\n")
            case "html_inline" if node.content.startswith("<br"):
                yield Span(text="\n")
            case "html_inline" if not _HTML.match(node.content):
                yield Span(text=node.content, **style)
            case "strong" | "em" if _is_part_of_a_word(node):
                mark = Span(text=node.markup, **style)
                yield from (mark, *_spans(node, **style), mark)
            case "strong":
                yield from _spans(node, **style | {"bold": True})
            case "em":
                yield from _spans(node, **style | {"italic": True})
            case "link":
                yield from _spans(node, **style | {"link": node.attrs["href"]})
            case "inline":
                yield from _spans(node, **style)


def _is_part_of_a_word(node: SyntaxTreeNode) -> bool:
    """Markdown reads emphasis into "2*3*4" and "__init__.py", where the writer meant none."""
    before, after = (
        one.content if one else "" for one in (node.previous_sibling, node.next_sibling)
    )
    inside = "".join(child.content for child in node.children)
    if node.markup == "__" and re.fullmatch(r"[a-z_]+", inside):
        return True
    return before[-1:].isalnum() or (node.markup == "*" and after[:1].isalnum())
