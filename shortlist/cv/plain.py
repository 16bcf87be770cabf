"""Reads plain text and Markdown, which cannot be told apart and need not be."""

import re

import chardet

from shortlist.cv.draft import Draft
from shortlist.cv.reading import MAX_CHARACTERS, Problem, Unreadable
from shortlist.cv.wrapping import continues, rejoin

# A web page, a drawing or a saved mail: text, but not the text that a person would see.
_MARKUP = re.compile(
    r"\A\s*(?:<\?xml|<svg|%!PS|MIME-Version:)|<(?:!doctype html|html|body|style)[\s>]", re.I
)
_CONTROL = re.compile("[\0-\x08\x0e-\x19]")
# What a Markdown viewer leaves out.
_UNSEEN = re.compile(
    r"<!--(?P<comment>.*?)(?:-->|\Z)"
    r"|^\[[^\]\n]*\]: *(?:#|<>) *[(\"](?P<note>[^\n]*)[)\"] *$"
    r"|<(?P<tag>span|div|p|font|a|small|section)\s[^<>]*?(?:(?<![\w-])hidden\b|display: *none|opacity: *0(?![.\d])"
    r"|font-size: *[0-3](?:px|pt)?(?![.\w])|(?<!-)color[:=][ \"']*(?:white|#fff(?:fff)?\b))"
    r"[^<>]*>(?P<styled>.*?)(?:</(?P=tag)>|\Z)",
    re.DOTALL | re.IGNORECASE | re.MULTILINE,
)
_MARKS = [
    (re.compile(r"(\*{2,3})(?=\S)([^*]{1,300}?)(?<=\S)\1"), r"\2"),
    (re.compile(r"!?\[([^\[\]\n]*)\]\(([^()\s]*)\)"), r"\1 (\2)"),
    (re.compile(r"^(?:#{1,6}|>) +", re.MULTILINE), ""),
    (re.compile(r"<br ?/?>", re.IGNORECASE), "\n"),
    (re.compile(r"</?(?:a|b|i|p|em|strong|span|div|center|h[1-6])(?: [^<>\n]*)?>"), ""),
]
_TABLE_ROW = re.compile(r"^ *\|.*\| *$", re.MULTILINE)
# Editors that wrap lines do so near 72 to 80 characters. A much shorter line ended on purpose.
_WRAPPED_LENGTHS = range(50, 121)


def read_plain(data: bytes, draft: Draft) -> None:
    encoding = chardet.detect(data)["encoding"]
    text = data.decode(encoding, "replace") if encoding else ""
    if not encoding or _MARKUP.search(text[:2000]) or len(_CONTROL.findall(text)) > len(text) / 20:
        raise Unreadable(Problem.UNSUPPORTED)
    if len(text) > MAX_CHARACTERS:
        raise Unreadable(Problem.TOO_MUCH_TEXT)

    text = "\n".join(text.splitlines())
    for unseen in _UNSEEN.finditer(text):
        draft.add(f"{unseen['comment'] or unseen['note'] or unseen['styled'] or ''}\n", hidden=True)
    text = _TABLE_ROW.sub(lambda row: row[0].replace("|", "\t"), _UNSEEN.sub("", text))
    for marks, bare in _MARKS:
        text = marks.sub(bare, text)
    draft.add("\n".join(_unwrapped([row.strip() for row in text.splitlines()])))


def _unwrapped(rows: list[str]) -> list[str]:
    lines: list[str] = []
    for above, row in zip(["", *rows], rows, strict=False):
        has_columns = "\t" in above + row or "    " in above + row
        if row and len(above) in _WRAPPED_LENGTHS and not has_columns and continues(above, row):
            lines[-1] = rejoin(lines[-1], row)
        else:
            lines.append(row)
    return lines
