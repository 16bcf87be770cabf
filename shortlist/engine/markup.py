"""HTML as plain text, with a line for each paragraph or item. Nothing is fetched or run."""

import re

from selectolax.lexbor import LexborHTMLParser

# Parsing takes time in the square of the depth, and no real posting comes near this.
_MOST_TAGS = 10_000
_BLOCK = re.compile(
    r"<(?=/?(?:p|li|div|br|ul|ol|h[1-6r]|tr|d[tdl]|table|section|article|blockquote|pre)[\s/>])",
    re.IGNORECASE,
)
_SOME_TAGS = re.compile(rf"(?:<?[^<]*+){{1,{_MOST_TAGS}}}")
_PREFORMATTED = re.compile(r"<pre[\s>].*?(?:</pre>|\Z)", re.IGNORECASE | re.DOTALL)
_PARAGRAPH_END = re.compile(r"</p>|<br ?/?>\s*<br ?/?>", re.IGNORECASE)
# Control characters mark where a quotation starts and ends, until its lines are known.
_QUOTE, _UNQUOTE = "\x0e", "\x0f"


def text_of(*parts: str | None) -> str:
    return "\n".join(_text(part) for part in parts if part)


def unescaped(markup: str) -> str:
    """For HTML that was escaped once more, to travel."""
    return markup if "<" in markup else LexborHTMLParser(markup).text()


def text_of_mail(markup: str) -> str:
    """A link is followed by its address, and a quotation is marked with >, as in plain mail."""
    markup = _PREFORMATTED.sub(lambda found: found[0].replace("\n", "<br>"), markup)
    markup = _PARAGRAPH_END.sub(r"\g<0><br>", markup)
    # A long conversation can hold more tags than are safe to parse at once.
    text = "".join(_annotated(_tree(piece)).text() for piece in _SOME_TAGS.findall(markup))
    lines, depth = [], 0
    # One block's end and the next one's start make two breaks. More than two mean an empty line.
    for line in re.sub(r"\n ?\n", "\n", re.sub(r"[^\S\n]+", " ", text)).split("\n"):
        depth += line.count(_QUOTE) - line.count(_UNQUOTE)
        words = line.replace(_QUOTE, "").replace(_UNQUOTE, "").strip()
        lines.append(f"> {words}" if words and depth > 0 else words)
    return "\n".join(lines)


def _text(markup: str) -> str:
    if markup.count("<") > _MOST_TAGS:
        raise ValueError("This has too many tags.")
    return _tree(markup).text() if "<" in markup or "&" in markup else markup


def _tree(markup: str) -> LexborHTMLParser:
    broken, blocks = _BLOCK.subn("\n<", markup.replace("\n", " ").replace("\r", " "))
    # With no paragraphs in it, it is text whose own line breaks are meant.
    tree = LexborHTMLParser((broken if blocks else markup).replace("</td>", " </td>"))
    tree.strip_tags(["script", "style", "title"])
    return tree


def _annotated(tree: LexborHTMLParser) -> LexborHTMLParser:
    for link in tree.css("a[href]"):
        address = (link.attributes["href"] or "").strip().removeprefix("mailto:")
        if not address.startswith("#") and address.rstrip("/") not in link.text():
            link.insert_after(f" ({address})")
    for quotation in tree.css("blockquote"):
        quotation.insert_before(_QUOTE)
        quotation.insert_after(_UNQUOTE)
    return tree
