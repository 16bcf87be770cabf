"""Checks on what people type, so that it stays plain text wherever it goes."""

import re
import unicodedata
from itertools import filterfalse
from typing import Annotated, Any

from anyascii import anyascii
from pydantic import AfterValidator, BaseModel, StringConstraints, TypeAdapter, ValidationError

from shortlist.engine.errors import Invalid, explain
from shortlist.engine.language.messages import translatable, with_english_detail

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_APOSTROPHE = re.compile("[’‘ʼ]")
# Unicode counts these as letters or symbols, but they are drawn as nothing.
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0"
# Persian and Indian names hold joiners, and Arabic ones may hold marks of direction.
_MARKS_IN_A_NAME = " .,'’‘`-‐–()\"“”·・\u200c\u200d\u200e\u200f"
_NOT_IN_A_NAME = re.compile(
    r"""
    \.[^\w\ ]*\w[^\w\ .]*\w                           # a domain
    | \ [-‐–.,]\ \w                                   # a mark that stands alone
    | \w{5}\.\ \w                                     # a full stop after more than "Prof"
    | \b\d(?!(?:st|nd|rd|th)\b) | (?:\d\D*){5}        # a number to ring, or a house's
    | (?:[\u3040-\u309f\u3400-\u9fff][^a-z]*?){11}    # a sentence that needs no spaces
    | \b(?:your|our|we|is|are|was|has|have|been|this|that|here|now|for|with|from|at|not|please
        |click|visit|call|send|pay|reply|www|dot)\b
    """,
    re.VERBOSE | re.IGNORECASE,
)


def printable(value: str) -> str:
    if _UNPRINTABLE.search(value):
        raise ValueError(translatable("Remove the control characters."))
    return unicodedata.normalize("NFC", value).replace("\r\n", "\n").strip()


def one_line(value: str) -> str:
    if len(printable(value).splitlines()) > 1:
        raise ValueError(translatable("Write this on one line."))
    return " ".join(printable(value).split())


def visible(value: str) -> str:
    if not any(unicodedata.category(c)[0] in "LNPS" and c not in _BLANKS for c in value):
        raise ValueError(translatable("Nothing in this can be seen. Fill it in."))
    return value


def looks_like_a_name(name: str) -> bool:
    """Whether mail may greet someone with it, since anyone can type anything on the form.

    A real name that fails only loses its greeting, so a doubtful one fails.
    """
    # In South and South-East Asia, "s/o" and "a/l" stand between a name and a parent's.
    name = re.sub(r"(?i) [ads]/[lop] ", " ", unicodedata.normalize("NFKC", name))
    if not all(unicodedata.category(c)[0] in "LMN" or c in _MARKS_IN_A_NAME for c in name):
        return False
    words = name.split()
    # Initials, and particles such as "de la", can make a real name long.
    long_words = [word for word in words if len(word) > 3]
    return (
        any(c.isalpha() and c not in _BLANKS for c in name)
        and len(words) <= 12
        and len(long_words) <= 8
        and sum(word.islower() for word in long_words) <= 4
        and not _NOT_IN_A_NAME.search(name)
    )


def scrubbed(value: str) -> str:
    """For text that must be kept whatever it holds, such as a file name."""
    return " ".join(_UNPRINTABLE.sub(" ", value).split())[:200]


def file_name(sent: str) -> str:
    """Without the folders that some browsers and spreadsheets put before it."""
    return scrubbed(sent.replace("\\", "/").rpartition("/")[2])


def mail_address(value: str) -> str:
    # Imported here, since it is slow to load and most commands meet no new address.
    from email_validator import EmailNotValidError, validate_email

    typed = _APOSTROPHE.sub("'", value.strip())
    try:
        address = validate_email(typed, check_deliverability=False, test_environment=True)
    except EmailNotValidError as error:
        advice = translatable("This is not a mail address. Write it like name@example.org.")
        why = with_english_detail(f"This is not a mail address. {error}", advice)
        raise ValueError(why) from None
    return address.normalized


def email_key(address: str) -> str:
    """An address as it is looked up: in small letters, with a phone's apostrophe straightened."""
    return _APOSTROPHE.sub("'", address.strip()).lower()


def sendable(address: str) -> str:
    """For our own addresses, which stand in mail to everyone, whatever their server supports."""
    if address.isascii():
        return address
    from email_validator import validate_email

    if plain := validate_email(address, check_deliverability=False).ascii_email:
        return plain
    raise ValueError("Use an address with only plain Latin letters before the @.")


def fold(value: str) -> str:
    """Text as a search compares it: without letter case, accents or curled apostrophes."""
    letters = unicodedata.normalize("NFKD", _APOSTROPHE.sub("'", value.casefold()))
    return " ".join("".join(filterfalse(unicodedata.combining, letters)).split())


def name_key(name: str) -> str:
    """A name as it is stored for search, and searched for: folded, and with no punctuation.

    Latin letters such as ł become plain ones. Other scripts stay, or 李 would find every Oliver.
    """
    letters = "".join(
        anyascii(c).lower() if unicodedata.name(c, "").startswith(("LATIN", "MODIFIER")) else c
        for c in fold(name.replace("´", "'"))
    )
    kept = (c for c in letters if unicodedata.category(c)[0] in "LMNZ")
    return " ".join("".join(kept).split())


def checked(shape: Any, field: str, typed: str) -> str:
    """For an operation that is given text directly, and not as a part of a model."""
    try:
        return TypeAdapter[str](shape).validate_python(typed)
    except ValidationError as error:
        raise Invalid({field: explain(error.errors()).fields["body"]}) from None


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count} {one if count == 1 else many or one + 's'}"


def _within(limit: int) -> StringConstraints:
    return StringConstraints(strip_whitespace=True, min_length=1, max_length=limit)


Title = Annotated[str, _within(120), AfterValidator(one_line)]
Name = Annotated[Title, AfterValidator(visible)]
Line = Annotated[str, _within(500), AfterValidator(one_line)]
Prose = Annotated[str, StringConstraints(max_length=10_000), AfterValidator(printable)]
Address = Annotated[str, StringConstraints(max_length=320), AfterValidator(mail_address)]


class Person(BaseModel):
    name: Name
    email: Address


def read_person(name: str, email: str) -> Person:
    try:
        return Person(name=name, email=email)
    except ValidationError as error:
        raise explain(error.errors()) from None
