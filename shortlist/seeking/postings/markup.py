"""HTML as plain text, with a line for each paragraph or item."""

import re

from selectolax.lexbor import LexborHTMLParser

# Parsing takes time in the square of the depth, and no real posting comes near this.
_MOST_TAGS = 10_000
_BLOCK = re.compile(
    r"<(?=/?(?:p|li|div|br|ul|ol|h[1-6r]|tr|d[tdl]|table|section|article|blockquote|pre)[\s/>])",
    re.IGNORECASE,
)


def text_of(*parts: str | None) -> str:
    return "\n".join(_text(part) for part in parts if part)


def unescaped(markup: str) -> str:
    """For HTML that was escaped once more, to travel."""
    return markup if "<" in markup else LexborHTMLParser(markup).text()


def _text(markup: str) -> str:
    if markup.count("<") > _MOST_TAGS:
        raise ValueError("This has too many tags.")
    if "<" not in markup and "&" not in markup:
        return markup
    broken, blocks = _BLOCK.subn("\n<", markup.replace("\n", " ").replace("\r", " "))
    # With no paragraphs in it, it is text whose own line breaks are meant.
    tree = LexborHTMLParser((broken if blocks else markup).replace("</td>", " </td>"))
    tree.strip_tags(["script", "style"])
    return tree.text()
