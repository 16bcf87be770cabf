"""Finds the mail addresses in a CV, including one that a narrow side bar has wrapped."""

import re
from collections.abc import Sequence
from contextlib import suppress

from shortlist.cv.masking.cells import is_a_label
from shortlist.cv.masking.items import is_a_heading
from shortlist.cv.masking.marks import DIVIDERS
from shortlist.engine.text import mail_address, name_key

_ADDRESS = re.compile(
    r"(?<![\w@.+%-])\w[\w.+%'-]{0,63}@[\w-]{1,63}(?:\.[\w-]{1,63}){0,6}\.[^\W\d_]{2,}"
)
_AROUND_AN_AT = re.compile(r"(?<![\w.+%'-])[\w.+%'-]{0,64}@[\w.-]*")
_SPELLED_OUT = re.compile(r" ?[\[(](?:(at)|dot)[\])] ?", re.IGNORECASE)
_REFEREES = re.compile(r"\W*(?:references|referees|referenzen|références)\W*", re.IGNORECASE)
# One word that is a line's last item, or follows a label or an icon.
_LAST_PIECE = re.compile(rf"(?:^\W*|[{DIVIDERS}:] ?|mail )([^\W\d_][\w.+-]*)$", re.IGNORECASE)
_BEFORE_A_SPACE = re.compile(r"([\w.+-]+[._]) $")
_FIRST_PIECE = re.compile(rf"[a-z0-9.-]+(?= ?(?:$|[{DIVIDERS}]))")
_SITE = re.compile(r"^www\.|\.(?:com|org|net|edu|gov|info|biz|dev|[a-z]{2})$", re.IGNORECASE)
_USUAL_ENDING = re.compile(r"\.(?:com|org|net|edu|info|(?:com?|ac|org|edu)\.[a-z]{2})$")
_JOINTS = tuple("._-+")


def addresses_in(lines: Sequence[str], name: str) -> list[tuple[str | None, int]]:
    """Each with the index of its line, and None for one that may be only half of an address.

    Those of referees are left out. `name` is whatever may be the owner's name.
    """
    found: list[tuple[str | None, int]] = []
    is_a_referees = False
    for index, line in enumerate(lines):
        if _REFEREES.fullmatch(line):
            is_a_referees = True
        elif len(line) < 40 and (is_a_heading(line) or "request" in line):
            is_a_referees = False
        text = "" if is_a_referees else _SPELLED_OUT.sub(lambda m: "@" if m[1] else ".", line)
        for piece in _AROUND_AN_AT.finditer(text):
            typed, is_whole = piece[0], True
            if piece.end() == len(text):
                typed, is_whole = _with_its_end(typed, "".join(lines[index + 1 : index + 2]))
            if index and piece.start() == 0:
                typed, has_its_start = _with_its_start(lines[index - 1], typed, name)
                is_whole &= has_its_start
            # A scan, or widely spaced letters, can put a space after the dot in an address.
            if start := _BEFORE_A_SPACE.search(text[max(0, piece.start() - 66) : piece.start()]):
                is_whole &= words_shared(start[1] + typed, name) == words_shared(typed, name)
            for address in _ADDRESS.findall(typed.lstrip(".+%'-")):
                with suppress(ValueError):
                    found.append((mail_address(address) if is_whole else None, index))
    return found


def words_shared(address: str, name: str) -> int:
    """How many words of the name the part before the @ holds."""
    mailbox = name_key(address.partition("@")[0])
    return sum(len(word) > 2 and word in mailbox for word in set(name_key(name).split()))


def _with_its_end(typed: str, below: str) -> tuple[str, bool]:
    """The address with what the next line adds to it, and whether that is certain."""
    if not (rest := _FIRST_PIECE.match(below)) or not re.search("[a-z]", rest[0]):
        return typed, True
    whole = typed + rest[0]
    if not _ADDRESS.fullmatch(typed.strip(".")):
        return whole, _SITE.search(whole) is not None
    if rest[0][0] == "." or (len(rest[0]) < 4 and _USUAL_ENDING.search(whole)):
        return whole, True
    return typed, _SITE.search(typed.strip(".")) is not None


def _with_its_start(above: str, typed: str, name: str) -> tuple[str, bool]:
    """The address with what the line before adds to it, and whether that is certain."""
    piece = _LAST_PIECE.search(above[-100:])
    if not piece or is_a_label(piece[1]):
        return typed, True
    start, whole = piece[1], piece[1] + typed
    if typed.startswith(("@", *_JOINTS)):
        return whole, True
    adds_to_the_name = words_shared(whole, name) > words_shared(typed, name)
    if start.endswith(_JOINTS):
        return (whole, True) if adds_to_the_name else (typed, not start.islower())
    is_a_word = not start.islower() and not (adds_to_the_name and re.search("[._]", start))
    if is_a_word or (_SITE.search(start) and not typed[0].isdigit()):
        return typed, True
    # A lone word in lower case is as likely to be a user name or a skill as half an address.
    return typed, words_shared(typed, name) > 0 and not adds_to_the_name
