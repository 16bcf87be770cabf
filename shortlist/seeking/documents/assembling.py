"""Puts an application's CV and letter together, from the model's draft or without one."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from shortlist.cv.masking import mask_text
from shortlist.cv.reader import Reader
from shortlist.cv.reading import Unreadable
from shortlist.seeking.documents import evidence, markdown_cv, typesetting
from shortlist.seeking.documents.drafting import Draft, DraftRequest
from shortlist.seeking.documents.markdown_cv import Block
from shortlist.seeking.documents.packet import CoverLetter, File, Packet, Sentence
from shortlist.seeking.fit.request import lines_for_the_model
from shortlist.seeking.fit.tokens import FILLER, words
from shortlist.seeking.postings.posting import Posting
from shortlist.seeking.profile.profile import Profile
from shortlist.seeking.profile.search_file import SearchFile

_NOT_MARKDOWN = "Only a Markdown CV can be tailored, so yours goes as it is."
_NOT_SET = "The tailored CV could not be set as a PDF that reads back whole, so your own goes."
_NO_SENTENCE = "No drafted sentence passed the check against your CV."


@dataclass(frozen=True)
class PacketInputs:
    """All that one packet is made from."""

    posting: Posting
    profile: Profile
    file: SearchFile
    cv: File
    wants_a_letter: bool
    earlier: Packet | None
    wish: str

    @cached_property
    def blocks(self) -> list[Block]:
        """Empty unless the CV is to be tailored."""
        if self.file.documents.tailor_cv and markdown_cv.is_markdown(self.cv.filename):
            # Imported here, since its detection of encodings is slow to load.
            from shortlist.cv.formats.plain import decoded

            with suppress(Unreadable):
                return markdown_cv.parse(decoded(self.cv.data))
        return []

    @property
    def letter_so_far(self) -> CoverLetter | None:
        return self.earlier.letter if self.earlier else None

    @property
    def keeps_edited_letter(self) -> bool:
        return bool(self.letter_so_far and self.letter_so_far.is_hers and not self.wish)

    @property
    def needs_a_draft(self) -> bool:
        return bool(self.blocks) or (self.wants_a_letter and not self.keeps_edited_letter)

    def request(self) -> DraftRequest:
        def masked(lines: list[str]) -> list[str]:
            return mask_text(lines, name=self.file.person.name, email=self.file.person.email)

        earlier = self.letter_so_far.text if self.wish and self.letter_so_far else ""
        return DraftRequest(
            posting_lines=lines_for_the_model(self.posting),
            cv_lines=self.profile.masked,
            bullets=[masked(job) for job in markdown_cv.bullets(self.blocks)],
            wish="".join(masked([self.wish])),
            earlier=masked(list(filter(None, earlier.splitlines()))),
        )


def assemble(
    inputs: PacketInputs, draft: Draft | None, note: str | None, reader: Reader
) -> tuple[Packet, list[File]]:
    """`note` says why there is no draft. The answers are left for later. This blocks."""
    person, notes = inputs.file.person, [note] if note else []
    cv = _cv(inputs, draft, reader, notes)
    files = [cv]
    letter = _letter(inputs, draft, notes) if inputs.wants_a_letter else None
    if letter and inputs.posting.apply.channel != "mail":
        letter, set_as = with_file(letter, person.name)
        files += set_as
    packet = Packet(
        name=person.name,
        email=person.email,
        apply=inputs.posting.apply,
        subject=f"Application for {inputs.posting.title}: {person.name}",
        cv=cv.attachment,
        is_tailored=cv is not inputs.cv,
        letter=letter,
        answers=inputs.earlier.answers if inputs.earlier else [],
        notes=notes,
    )
    return packet, files


def with_file(letter: CoverLetter, name: str) -> tuple[CoverLetter, list[File]]:
    """With no file if no font here has its letters. Its text can still be pasted into a form."""
    pdf = typesetting.letter_as_pdf(letter.text, f"{name}: letter")
    files = [File(filename=_filename(name, "letter"), data=pdf)] if pdf else []
    return letter.model_copy(update={"file": files[0].attachment if files else None}), files


def _letter(inputs: PacketInputs, draft: Draft | None, notes: list[str]) -> CoverLetter:
    so_far = inputs.letter_so_far
    if so_far and inputs.keeps_edited_letter:
        return _signed_anew(so_far, inputs, notes)
    if draft and any(not one.problem for one in draft.sentences):
        return _letter_from_sentences(draft.sentences, inputs)
    if draft:
        notes.append(_NO_SENTENCE)
    if so_far and inputs.wish:
        notes.append("The letter is as it was.")
        return _signed_anew(so_far, inputs, notes)
    notes.append("The letter is your template.")
    template = _letter_from_template(inputs)
    return template.model_copy(update={"sentences": draft.sentences if draft else []})


def _signed_anew(letter: CoverLetter, inputs: PacketInputs, notes: list[str]) -> CoverLetter:
    """A letter that is kept must not go under a name that the user has given up."""
    assert inputs.earlier
    old, new = inputs.earlier.name, inputs.file.person.name
    if old == new:
        return letter
    either = "|".join(map(re.escape, sorted([old, new], key=len, reverse=True)))
    text = re.sub(rf"(?<!\w)(?:{either})(?!\w)", lambda _: new, letter.text)
    did = f"has “{new}” in place of “{old}”" if text != letter.text else "was kept as it is"
    notes.append(f"Your name changed, and your letter {did}. Check how it is signed.")
    return letter.model_copy(update={"text": text})


def _letter_from_template(inputs: PacketInputs) -> CoverLetter:
    """A paragraph whose placeholder has nothing to stand for is left out."""
    posting, documents = inputs.posting, inputs.file.documents
    lines = evidence.best_lines(posting, inputs.profile)
    values = {
        "title": posting.title,
        "company": posting.company or "your company",
        "name": inputs.file.person.name,
        "paragraph": documents.paragraph,
        "evidence": "\n".join(f"- {line}" for line in lines),
    }
    placeholder = re.compile(rf"\{{({'|'.join(values)})\}}")
    paragraphs = documents.letter.split("\n\n")
    kept = (one for one in paragraphs if all(map(values.get, placeholder.findall(one))))
    return CoverLetter(text=placeholder.sub(lambda found: values[found[1]], "\n\n".join(kept)))


def _letter_from_sentences(sentences: Sequence[Sentence], inputs: PacketInputs) -> CoverLetter:
    """Code writes the opening and the end, which claim nothing."""
    posting, name = inputs.posting, inputs.file.person.name
    at = f" at {posting.company}" if posting.company else ""
    paragraphs = [
        "Hello,",
        f"I am applying for the position of {posting.title}{at}.",
        inputs.file.documents.paragraph,
        " ".join(one.text for one in sentences if not one.problem),
        f"Kind regards,\n{name}",
    ]
    return CoverLetter(text="\n\n".join(filter(None, paragraphs)), sentences=list(sentences))


def _cv(inputs: PacketInputs, draft: Draft | None, reader: Reader, notes: list[str]) -> File:
    if not inputs.blocks:
        if inputs.file.documents.tailor_cv:
            notes.append(_NOT_MARKDOWN)
        return inputs.cv
    name = inputs.file.person.name
    picked = draft.bullets if draft and draft.bullets else _by_keywords(inputs)
    blocks = markdown_cv.tailored(inputs.blocks, picked)
    pdf = typesetting.pdf_of(blocks, f"{name}: CV")
    if pdf and typesetting.reads_back_whole(pdf, blocks, reader):
        return File(filename=_filename(name, "CV"), data=pdf)
    notes.append(_NOT_SET)
    return inputs.cv


def _by_keywords(inputs: PacketInputs) -> list[int]:
    """Keeps every bullet, since shared words are too weak a reason to drop one."""
    asked = set(words(" ".join(inputs.posting.lines))) - FILLER
    bullets = [bullet for job in markdown_cv.bullets(inputs.blocks) for bullet in job]
    shared = {n: len(asked & set(words(bullet))) for n, bullet in enumerate(bullets, start=1)}
    return sorted(shared, key=lambda n: -shared[n])


def _filename(name: str, what: str) -> str:
    return "-".join([*re.findall(r"\w+", name), what]) + ".pdf"
