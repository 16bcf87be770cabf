"""Reads plain text and Markdown, which cannot be told apart and need not be."""

import re
from collections import defaultdict

import chardet

from shortlist.cv.draft import Draft
from shortlist.cv.legibility import WHITE, alike, colour
from shortlist.cv.reading import MAX_CHARACTERS, Problem, Unreadable
from shortlist.cv.wrapping import continues, rejoin

# A web page, a drawing or a saved mail: text, but not the text that a person would see.
_MARKUP = re.compile(
    r"\A\s*(?:<\?xml|<svg|%!PS|MIME-Version:)|(?:^|>)\s*<(?:!doctype html|html|body)[\s>]",
    re.I | re.M,
)
# What a Markdown viewer leaves out.
_COMMENT = re.compile(
    r"<!--(?P<text>.*?)-->|^\[[^\]\n]*\]: *(?:#|<>) *[(\"'](?P<note>[^\n]*)[)\"'] *$",
    re.DOTALL | re.MULTILINE,
)
# A comment that is never closed hides the rest of the file in a Markdown viewer.
_OPEN_COMMENT = re.compile(r"^ {0,3}<!--", re.MULTILINE)
_HEADING = re.compile(r"^#{1,6} +\S", re.MULTILINE)
_STYLE_SHEET = re.compile(r"<style\b[^<>]*>(\s*|[^<]*\}\s*(?:/\*[^<]*\*/\s*)?)</style>", re.I)
_SHEET_LEFT = re.compile(r"(?:^|>) *<style\b[^<>]*>[^<]*\{", re.I | re.M)
_DECLARATIONS = re.compile(r"\{([^{}]*)\}")
_OPENING_TAG = re.compile(r"<(\w+)\s([^<>]*)>")
_STYLED_AWAY = re.compile(
    r"(?:^|\s)hidden(?:[\s=]|$)|display: *none|visibility: *hidden"
    r"|opacity: *(?:0?\.0|0(?![.\d]))"
    r"|font-size: *(?:[0-3](?:\.\d+)?(?:px|pt)|0(?![.\d]))|color: *transparent"
)
_INK = re.compile(r"(?<![\w-])color ?[:=][ \"']*([^;\"']+)")
_PAPER = re.compile(r"(?:background(?:-color)?|bgcolor) ?[:=][ \"']*([^;\"']+)")
_MARKS = [
    (re.compile(r"(\*{2,3})(?=\S)([^*]{1,300}?)(?<=\S)\1"), r"\2"),
    (re.compile(r"!?\[([^\[\]\n]*)\]\(([^()\s]*)\)"), r"\1 (\2)"),
    (re.compile(r"^(?:#{1,6}|>) +", re.MULTILINE), ""),
]
_CODE_OR_TAG = re.compile(
    r"`[^`\n]+`|(?P<line_break>(?i:<br ?/?>))"
    r"|<(?P<closes>/)?(?P<name>a|b|i|p|em|strong|span|div|font|u|small|center|h[1-6])"
    r"(?: [^<>\n]*)?>"
)
_TABLE_ROW = re.compile(r"^ *\|.*\| *$", re.MULTILINE)
# Editors that wrap lines do so near 72 to 80 characters. A much shorter line ended on purpose.
_WRAPPED_LENGTHS = range(50, 121)


def decoded(data: bytes) -> str:
    encoding = chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB)["encoding"]
    if encoding is None:
        raise Unreadable(Problem.UNSUPPORTED)
    return data.decode(encoding)


def read_plain(data: bytes, draft: Draft) -> None:
    text = decoded(data)
    if _MARKUP.search(text[:2000]):
        raise Unreadable(Problem.UNSUPPORTED)
    if len(text) > MAX_CHARACTERS:
        raise Unreadable(Problem.TOO_MUCH_TEXT)

    text = _without_unseen(_without_style_sheets("\n".join(text.splitlines())), draft)
    text = _TABLE_ROW.sub(lambda row: row[0].replace("|", "\t"), text)
    for marks, bare in _MARKS:
        text = marks.sub(bare, text)
    draft.add("\n".join(_unwrapped([row.strip() for row in _without_tags(text).splitlines()])))


def _without_style_sheets(text: str) -> str:
    """Only a browser could say which text a rule hides, so such a file goes to a person."""
    bare = _STYLE_SHEET.sub("", text)
    sheets = "".join(_STYLE_SHEET.findall(text)).lower()
    rules = [" ".join(rule.split()) for rule in _DECLARATIONS.findall(sheets)]
    if _MARKUP.search(bare[:2000]) or _SHEET_LEFT.search(bare) or any(map(_hides, rules)):
        raise Unreadable(Problem.UNSUPPORTED)
    return bare


def _without_tags(text: str) -> str:
    """Drop paired HTML tags. A lone tag, or one in backticks, is kept: it may name a skill."""
    unclosed: dict[str, list[int]] = defaultdict(list)
    paired: set[int] = set()
    for tag in _CODE_OR_TAG.finditer(text):
        if tag["name"] and not tag["closes"]:
            unclosed[tag["name"]].append(tag.start())
        elif tag["name"] and unclosed[tag["name"]]:
            paired |= {unclosed[tag["name"]].pop(), tag.start()}
    return _CODE_OR_TAG.sub(
        lambda tag: "\n" if tag["line_break"] else "" if tag.start() in paired else tag[0], text
    )


def _without_unseen(text: str, draft: Draft) -> str:
    """Move comments, and HTML that is styled not to show, to the draft's hidden text."""
    for comment in _COMMENT.finditer(text):
        draft.add(f"{comment['text'] or comment['note'] or ''}\n", hidden=True)
    text, shown, position = _COMMENT.sub("", text), [], 0
    if _HEADING.search(text) and (opening := _OPEN_COMMENT.search(text)):
        draft.add(text[opening.end() :] + "\n", hidden=True)
        text = text[: opening.start()]
    for tag in _OPENING_TAG.finditer(text):
        if tag.start() >= position and _hides(tag[2].lower()):
            start, end = _closing(text, tag)
            shown.append(text[position : tag.start()])
            draft.add(re.sub("</?[a-z][^<>]*>", " ", text[tag.end() : start]) + "\n", hidden=True)
            position = end
    return "".join(shown) + text[position:]


def _hides(attributes: str) -> bool:
    ink, paper = (colour("".join(each.findall(attributes)[-1:])) for each in (_INK, _PAPER))
    return bool(_STYLED_AWAY.search(attributes) or (ink and alike(ink, paper or WHITE)))


def _closing(text: str, opening: re.Match[str]) -> tuple[int, int]:
    """Where an element's closing tag is. One that is left open runs to the end."""
    if opening[1].lower() in ("img", "hr", "br", "input"):
        return opening.end(), opening.end()
    depth = 1
    for tag in re.compile(rf"<(/?){opening[1]}\b[^<>]*>", re.I).finditer(text, opening.end()):
        depth += -1 if tag[1] else 1
        if not depth:
            return tag.span()
    return len(text), len(text)


def _unwrapped(rows: list[str]) -> list[str]:
    lines: list[str] = []
    for above, row in zip(["", *rows], rows, strict=False):
        has_columns = "\t" in above + row or "    " in above + row
        if row and len(above) in _WRAPPED_LENGTHS and not has_columns and continues(above, row):
            lines[-1] = rejoin(lines[-1], row)
        else:
            lines.append(row)
    return lines
