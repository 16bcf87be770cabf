"""A CV that came by mail: which attachment it is, who sent it, and for which role."""

import re
from collections.abc import Collection, Sequence
from email.utils import parseaddr
from pathlib import PurePosixPath

from shortlist.engine import reviewers
from shortlist.engine.inbox import wording
from shortlist.engine.inbox.incoming import Attachment, Incoming, Party
from shortlist.engine.inbox.sorting import MessageKind
from shortlist.engine.store.database import Tx
from shortlist.engine.text import email_key, fold
from shortlist.hiring.received.tables import Note
from shortlist.hiring.roles.role_file import RoleFile

MOST_CVS = 10
_DOCUMENTS = (".pdf", ".docx", ".doc", ".odt", ".rtf", ".txt", ".md", ".pages")
_PICTURES = (".jpg", ".jpeg", ".png", ".tif", ".tiff", ".heic", ".webp")
CV_SUFFIXES = _DOCUMENTS + _PICTURES
_NAMED_AS_A_CV = re.compile(r"(?<![a-z])(?:cv|resume|curriculum|lebenslauf)(?![a-z])")
_NAMED_AS_A_LETTER = re.compile(r"cover|letter|lettre|motivation|anschreiben")
_OF_APPLYING = re.compile(
    r"\b(?:cv|resume|curriculum|lebenslauf|bewerbung|candidature?a?|candidate|vacancy"
    r"|applying for|apply for|(?:job|my) application|application for)\b"
)
_NOBODY = re.compile(r"no.?reply|do.?not.?reply|notifications?@", re.IGNORECASE)
# That an address is at one of these says nothing of whom its owner works for.
_PUBLIC = re.compile(r"(?:g(?:oogle)?mail|outlook|hotmail|live|yahoo|icloud|proton\w*|gmx)\.")


def possible_cvs(mail: Incoming) -> list[Attachment]:
    """A cover letter, a picture or an unopened ZIP counts only if nothing likelier is attached."""
    documents = [one for one in mail.attachments if _suffix(one) in _DOCUMENTS]
    pictures = [one for one in mail.attachments if _suffix(one) in _PICTURES]
    no_letters = [one for one in documents if not _NAMED_AS_A_LETTER.search(fold(one.filename))]
    named = [one for one in documents + pictures if is_named_as_a_cv(one.filename)]
    zips = [one for one in mail.attachments if _suffix(one) == ".zip"]
    return (named or no_letters or documents or pictures or zips)[:MOST_CVS]


def is_named_as_a_cv(filename: str) -> bool:
    return bool(_NAMED_AS_A_CV.search(fold(filename)))


def speaks_of_applying(mail: Incoming) -> bool:
    return bool(_OF_APPLYING.search(fold(f"{mail.subject}\n{mail.text[:2000]}")))


def author(tx: Tx, mail: Incoming) -> Party | None:
    """Who wrote it, passing over colleagues who forwarded it and the robots of job boards."""
    ours = {email_key(one.email) for one in reviewers.present(tx)} | {own_address(tx)}
    # A reviewer or an interviewer may work elsewhere, and their own colleagues may apply.
    of_the_company = {own_address(tx), *(email_key(one.email) for one in reviewers.owners(tx))}
    domains = {one.partition("@")[2] for one in of_the_company}

    def is_an_outsider(party: Party) -> bool:
        address, domain = email_key(party.address), party.address.lower().partition("@")[2]
        is_a_colleague = address in ours or (domain in domains and not _PUBLIC.match(domain))
        return bool(address) and not is_a_colleague and not _NOBODY.search(address)

    parties = [*mail.forwarded_from]
    if not (mail.is_forward and parties):
        parties += [mail.sender] if mail.kind is MessageKind.MESSAGE else []
        parties += [mail.reply_to] if mail.reply_to else []
    return next(filter(is_an_outsider, parties), None)


def own_address(tx: Tx) -> str:
    return email_key(parseaddr(tx.settings.mail_from)[1])


def role_named(mail: Incoming, roles: Sequence[RoleFile]) -> str | None:
    """By an address such as jobs+designer@ or designer@, or else by its title in the subject."""
    tags = {address.partition("@")[0].rpartition("+")[2] for address in mail.recipients}
    if len(addressed := [role.slug for role in roles if role.slug in tags]) == 1:
        return addressed[0]
    subject = _words(mail.subject)
    named = [(_words(n), r.slug) for r in roles for n in (r.title, r.slug) if _words(n) in subject]
    # "Senior developer" names that role, and not the role "Developer" as well.
    longest = {
        slug for n, slug in named if not any(n in other and n != other for other, _ in named)
    }
    return longest.pop() if len(longest) == 1 else None


def note_of(mail: Incoming, kept: Collection[str]) -> Note:
    """`kept` names the attachments that are stored beside it."""
    text = mail.text if mail.is_forward else wording.without_history(mail.text)
    return Note(
        key=mail.key,
        message_id=mail.message_id,
        sender=mail.sender.address,
        subject=mail.subject,
        text=text,
        other_files=[one.filename for one in mail.attachments if one.filename not in kept][:20],
    )


def _suffix(attachment: Attachment) -> str:
    return PurePosixPath(attachment.filename).suffix.lower()


def _words(text: str) -> str:
    return " " + " ".join(re.findall(r"[^\W_]+", fold(text))) + " "
