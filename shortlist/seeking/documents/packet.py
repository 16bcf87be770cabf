"""Defines a packet, which is exactly what will go to an employer, and to which address."""

import hashlib

from pydantic import BaseModel

from shortlist.seeking.postings.posting import Apply, Question


class Attachment(BaseModel, frozen=True):
    id: str  # A digest of its bytes, so an approval of a packet is one of its files too.
    filename: str


class File(BaseModel, frozen=True):
    filename: str
    data: bytes

    @property
    def attachment(self) -> Attachment:
        return Attachment(id=hashlib.sha256(self.data).hexdigest(), filename=self.filename)


class Sentence(BaseModel, frozen=True):
    text: str
    quotes: list[str]  # The lines of the CV that it rests on.
    problem: str | None = None  # Why it was left out of the letter.


class CoverLetter(BaseModel, frozen=True):
    text: str
    sentences: list[Sentence] = []  # As the model drafted them.
    is_hers: bool = False  # The user has edited it, so it is never drafted again unasked.
    file: Attachment | None = None  # The same words as a PDF, for a form.


Value = bool | int | float | str | list[str] | Attachment


class Answer(BaseModel, frozen=True):
    question: Question
    value: Value | None = None
    is_hers: bool = False  # The user typed it for this posting, so no saved answer replaces it.


class Packet(BaseModel, frozen=True):
    name: str
    email: str
    apply: Apply
    subject: str  # Of the mail, if it goes by mail.
    has_no_mail_server: bool = False  # So the user sends the mail, and Shortlist never does.
    cv: Attachment
    is_tailored: bool = False
    letter: CoverLetter | None = None  # None if the employer has no place for one.
    answers: list[Answer] = []
    notes: list[str] = []  # What the user should know about how it was made. They are not sent.

    @property
    def is_by_hand(self) -> bool:
        """Whether the user sends it: by a form, or from their own mail program."""
        return self.apply.channel == "form" or self.has_no_mail_server

    @property
    def attachments(self) -> list[Attachment]:
        found = [self.cv, self.letter and self.letter.file, *(one.value for one in self.answers)]
        return list(dict.fromkeys(one for one in found if isinstance(one, Attachment)))

    @property
    def unanswered(self) -> list[Question]:
        """What must be answered before an approval. A consent on a form is given there."""
        return [
            one.question
            for one in self.answers
            if one.value is None and one.question.required
            if not (self.apply.channel == "form" and one.question.protected)
        ]


def in_words(value: Value | None) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "Yes" if value else "No"
        case Attachment():
            return value.filename
        case list():
            return "; ".join(value)
        case _:
            return str(value)
