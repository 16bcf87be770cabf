"""Checks on what people type, so that it stays plain text wherever it goes."""

import re
import unicodedata
from typing import Annotated

from email_validator import EmailNotValidError, validate_email
from pydantic import AfterValidator, BaseModel, StringConstraints

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(value: str) -> str:
    if _UNPRINTABLE.search(value):
        raise ValueError("Remove the control characters.")
    return unicodedata.normalize("NFC", value).replace("\r\n", "\n").strip()


def one_line(value: str) -> str:
    if len(printable(value).splitlines()) > 1:
        raise ValueError("Write this on one line.")
    return " ".join(printable(value).split())


def scrubbed(value: str) -> str:
    """For text that must be kept whatever it holds, such as a file name."""
    return " ".join(_UNPRINTABLE.sub(" ", value).split())[:200]


def mail_address(value: str) -> str:
    try:
        address = validate_email(value.strip(), check_deliverability=False, test_environment=True)
    except EmailNotValidError as error:
        raise ValueError(f"This is not a mail address. {error}") from None
    return address.normalized


def sendable(address: str) -> str:
    """For our own addresses, which stand in mail to everyone, whatever their server supports."""
    if address.isascii():
        return address
    if plain := validate_email(address, check_deliverability=False).ascii_email:
        return plain
    raise ValueError("Use an address with only plain Latin letters before the @.")


def fold(value: str) -> str:
    """Text as a search compares it: without letter case, accents or curled apostrophes."""
    letters = unicodedata.normalize("NFKD", re.sub("[’‘ʼ]", "'", value.casefold()))
    return " ".join("".join(c for c in letters if not unicodedata.combining(c)).split())


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count} {one if count == 1 else many or one + 's'}"


def _within(limit: int) -> StringConstraints:
    return StringConstraints(strip_whitespace=True, min_length=1, max_length=limit)


Name = Annotated[str, _within(120), AfterValidator(one_line)]
Line = Annotated[str, _within(500), AfterValidator(one_line)]
Prose = Annotated[str, StringConstraints(max_length=10_000), AfterValidator(printable)]
Address = Annotated[str, StringConstraints(max_length=320), AfterValidator(mail_address)]


class Person(BaseModel):
    name: Name
    email: Address
