"""Answers an employer's questions with what the user has given, and never guesses."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress

from shortlist.engine.text import fold, one_line, printable
from shortlist.seeking.documents.packet import Answer, Attachment, Packet, Value, in_words
from shortlist.seeking.fit.tokens import words
from shortlist.seeking.postings.posting import Question

MOST_CHARACTERS = 10_000
_YES_OR_NO = {"yes": True, "true": True, "no": False, "false": False}
_CV = re.compile(r"(?:your |upload |a )*(?:(?:cv|resume|curriculum vitae)(?: or)? ?)+")
_LETTER = re.compile(r"(?:your |upload |a )*(?:cover(?:ing)?|motivation) letter(?: optional)?")


def plainly(label: str) -> str:
    """A question's words or key, as saved answers are looked up.

    "Salary ($)" is not "Salary (£)", so the signs that change a question are kept.
    """
    signs = [one for one in label if one in "<>≤≥%" or unicodedata.category(one) == "Sc"]
    return " ".join([*words(label), *signs])


def asks_for_the_letter(question: Question) -> bool:
    return question.kind in ("file", "long_text") and _is(_LETTER, question)


def is_given(question: Question) -> bool:
    """Whether it asks for the CV or the letter, so that it needs no answer of its own."""
    return asks_for_the_letter(question) or (question.kind == "file" and _is(_CV, question))


def answer_all(
    packet: Packet, questions: Sequence[Question], saved: Mapping[str, Value]
) -> list[Answer]:
    """`saved` is by `plainly`. A typed answer lasts for as long as its question is unchanged."""
    typed = [one for one in packet.answers if one.is_hers]
    return [
        next((one for one in typed if one.question == question), None)
        or Answer(question=question, value=_known(packet, question, saved))
        for question in questions
    ]


def read(question: Question, given: Value) -> Value | None:
    """Raises `ValueError` if this is no answer to that question. An empty one is None."""
    if not (typed := printable(in_words(given))):
        return None
    if len(typed) > (most := min(question.max_length or MOST_CHARACTERS, MOST_CHARACTERS)):
        raise ValueError(f"This is over {most:,} characters.")
    if (question.kind == "file") != isinstance(given, Attachment):
        raise ValueError("Choose a file.")
    match question.kind:
        case "file":
            return given
        case "yes_no":
            if (said := _YES_OR_NO.get(fold(typed))) is None:
                raise ValueError("Answer yes or no.")
            return said
        case "number":
            if not re.fullmatch(r"-?\d{1,15}(\.\d\d?)?", typed):
                raise ValueError("Write a number in plain digits, like 55000 or 2.5.")
            return float(typed) if "." in typed else int(typed)
        case "choice":
            return _option(question, typed)
        case "choices":
            return [
                _option(question, one) for one in (given if isinstance(given, list) else [typed])
            ]
        case "long_text":
            return typed
        case _:
            return one_line(typed)


def _known(packet: Packet, question: Question, saved: Mapping[str, Value]) -> Value | None:
    if asks_for_the_letter(question):
        if packet.letter is None:
            return None
        return packet.letter.file if question.kind == "file" else packet.letter.text
    if is_given(question):
        return packet.cv
    first, _, last = packet.name.rpartition(" ")
    own = {"name": packet.name, "full name": packet.name, "first name": first, "last name": last}
    own |= {"email": packet.email, "email address": packet.email}
    label = plainly(question.label)
    for found in (
        saved.get(label),
        saved.get(plainly(question.key)),
        own.get(label.removeprefix("your ")),
    ):
        if found is not None:
            with suppress(ValueError):
                return read(question, found)
    return None


def _option(question: Question, typed: str) -> str:
    for option in question.options:
        if fold(option) == fold(typed):
            return option
    raise ValueError(f"Choose from: {'; '.join(question.options)}.")


def _is(pattern: re.Pattern[str], question: Question) -> bool:
    return any(pattern.fullmatch(plainly(said)) for said in (question.label, question.key))
