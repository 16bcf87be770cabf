"""A message's own words: as plain text, and without the history that it quotes."""

import re
from html.parser import HTMLParser

_BLOCKS = {"p", "div", "br", "li", "tr", "hr", "h1", "h2", "h3", "h4", "blockquote", "pre"}
_NOT_SHOWN = {"style", "script", "title"}
_FROM = r"\*?(?:From|Von|De|Van|Da|Od|Från|Fra) ?:"
_SENT = r"\*?(?:Sent|Date|Gesendet|Datum|Envoyé|Enviado(?: el)?|Verzonden|Inviato|Skickat) ?:"
# Outlook and its like mark no line as quoted, so all that follows this is history.
_HISTORY = re.compile(
    rf"^(?:-{{2,}} ?(?:Original Message|Ursprüngliche Nachricht|Message d'origine)"
    rf"|(?:_{{10,}}\n+)?{_FROM}.*\n(?:.*\n)?{_SENT})",
    re.IGNORECASE | re.MULTILINE,
)
# "On 4 January 2027, Rita <jobs@example.com> wrote:", in any language, and perhaps wrapped.
_ATTRIBUTION = re.compile(
    r"^(?:(?:On|Am|Le|El|Op|Il) [^\n]{0,200}\n)?(?=[^\n]*(?:@|\d:\d\d|wrote))[^\n]{1,300}:\n+(?=>)",
    re.MULTILINE,
)
_UNMARKED = re.compile(r"^On [^\n]{0,200}\d:\d\d[^\n]{0,200}\n?[^\n]{0,200}wrote:$", re.MULTILINE)


def without_history(text: str) -> str:
    """Answers that are written between quoted lines are kept."""
    own = _UNMARKED.split(_ATTRIBUTION.sub("", _HISTORY.split(text)[0]))[0]
    return tidied("\n".join(line for line in own.splitlines() if not line.startswith(">")))


def tidied(text: str) -> str:
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in text.splitlines())).strip()


def html_as_text(markup: str) -> str:
    """Nothing is fetched or run. A quotation is marked with >, as it is in plain mail."""
    reader = _Text()
    reader.feed(markup)
    reader.close()
    return tidied("\n".join(line.strip() for line in "".join(reader.pieces).splitlines()))


class _Text(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._quoted, self._unseen, self._link, self._is_new_line = 0, False, "", True

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._unseen = tag in _NOT_SHOWN
        self._quoted += tag == "blockquote"
        if tag == "a":
            self._link = dict(attrs).get("href") or ""
        self._break_at(tag)

    def handle_endtag(self, tag: str) -> None:
        self._unseen = False
        self._quoted = max(0, self._quoted - (tag == "blockquote"))
        if tag == "a" and self._link.startswith("http") and self.pieces[-1:] != [self._link]:
            self.handle_data(f" ({self._link})")
        if tag != "br":
            self._break_at(tag)

    def handle_data(self, data: str) -> None:
        if self._unseen or (self._is_new_line and not data.strip()):
            return
        self.pieces += ["> " * bool(self._quoted and self._is_new_line), re.sub(r"\s+", " ", data)]
        self._is_new_line = False

    def _break_at(self, tag: str) -> None:
        if tag in _BLOCKS and (tag in ("br", "p") or not self._is_new_line):
            self.pieces.append("\n")
            self._is_new_line = True
