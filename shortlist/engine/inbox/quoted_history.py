"""Finds where a message's quoted history begins. A wrong guess only folds words away."""

import re

CUT_SHORT = "[Cut short here. The rest is in the mailbox.]"
_FROM = r"\*?(?:From|Von|De|Van|Da|Od|Från|Fra) ?:"
_SUBJECT = r"\*?(?:Subject|Betreff|Objet|Asunto|Assunto|Onderwerp|Oggetto|Temat|Ämne|Emne) ?:"
# Outlook and its like mark no line as quoted, so all that follows one of these is history.
_UNMARKED = re.compile(
    r"^(?:-{2,40} ?(?:Original Message|Ursprüngliche Nachricht|Message d'origine)"
    rf"|_{{10,200}}\n+{_FROM}"
    rf"|{_FROM}.*\n(?:.+\n){{1,5}}{_SUBJECT}"
    r"|On (?=.{0,200}\d:\d\d).*+(?:\n.*+)??(?<=wrote:)\n++(?!>))",
    re.IGNORECASE | re.MULTILINE,
)
# "On 4 January 2027, Rita <jobs@example.com> wrote:", in any language, and perhaps wrapped.
_ATTRIBUTION = re.compile(
    r"^(?:(?:On|Am|Le|El|Op|Il) .{0,200}<\n)?(?=.*(?:@|\d:\d\d|wrote)).{1,300}:\n*\Z", re.MULTILINE
)


def split_history(text: str) -> tuple[str, str]:
    """Its own words, and the history that ends it. Together they are the whole text.

    Quoted lines with an answer after them are not history.
    """
    unmarked = _UNMARKED.search(text)
    lines = text[: unmarked.start() if unmarked else None].splitlines(keepends=True)
    is_quoted = False
    while lines and lines[-1].startswith((">", "\n")):
        is_quoted |= lines.pop().startswith(">")
    own = "".join(lines)
    if is_quoted and (attribution := _ATTRIBUTION.search(own, max(0, len(own) - 600))):
        own = own[: attribution.start()]
    return (own.strip(), text[len(own) :].strip()) if own.strip() else (text, "")


def tidied(text: str) -> str:
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in text.splitlines())).strip()
