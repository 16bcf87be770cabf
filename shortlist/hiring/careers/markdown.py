"""A description or a notice, from Markdown to HTML that can hold nothing but its own tags."""

import re
from itertools import pairwise
from typing import Any

from linkify_it import LinkifyIt  # type: ignore[import-untyped]
from markdown_it import MarkdownIt


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return re.match(r"https?://|mailto:", url, re.IGNORECASE) is not None


def _with_scheme(_: LinkifyIt, match: Any) -> None:
    match.url = f"https://{match.url}"


# An indented line is no code in an advert. A picture would tell another site of each reader.
_MARKDOWN = _Markdown(
    "commonmark", {"html": False, "breaks": True, "xhtmlOut": False, "linkify": True}
)
_MARKDOWN.disable(["code", "image"]).enable(["strikethrough", "linkify"])
# A bare address needs a scheme or "www.", or ASP.NET and Socket.io would become links.
_WWW = re.compile(r"^[\w-]+(\.[\w-]+)+(:\d+)?([/?#]\S*[\w/])?")
_MARKDOWN.linkify = LinkifyIt(
    {"www.": {"validate": _WWW, "normalize": _with_scheme}}, {"fuzzy_link": False}
)


def as_html(text: str) -> str:
    """The page has its own title, so the text's largest headings become second-level ones."""
    tokens = _MARKDOWN.parse(text)
    headings = [token for token in tokens if token.type in ("heading_open", "heading_close")]
    sizes = sorted({heading.tag for heading in headings})
    for heading in headings:
        heading.tag = f"h{min(sizes.index(heading.tag) + 2, 6)}"
    return str(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def summary(text: str, longest: int = 200) -> str:
    """Its first words, without headings or marks."""
    tokens, words = _MARKDOWN.parse(text), []
    for opening, token in pairwise(tokens):
        if token.children and opening.type != "heading_open":
            words += [" " if "break" in one.type else one.content for one in token.children] + [" "]
    whole = " ".join("".join(words).split())
    return whole if len(whole) <= longest else whole[: longest - 1].rsplit(" ", 1)[0] + "…"
