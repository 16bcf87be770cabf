"""Finds a mail's CV, its author, and the role that it is for."""

import re
from collections.abc import Callable, Collection, Sequence
from email.utils import parseaddr
from pathlib import PurePosixPath

from shortlist.engine import reviewers
from shortlist.engine.inbox import quoted_history
from shortlist.engine.inbox.classifying import MessageKind
from shortlist.engine.inbox.incoming import Attachment, Incoming, Party
from shortlist.engine.store.database import Tx
from shortlist.engine.text import email_key, fold
from shortlist.hiring.replies_and_cvs.tables import Note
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
# Far wider, since a wrong guess here only asks a person to look.
_OF_HIRING = re.compile(
    r"\b(?:appl(?:y|ying|ied|icants?|ications?)\b|(?:jobs?|roles?|positions?|openings?|hiring)\b"
    r"|vacan|interview|internship|apprentice|portfolio|withdraw|work (?:for|with) you|join your"
    r"|bewerb|stellen(?:anzeige|angebot)|candidat|postul|emploi|empleo|sollicit|vacature|ansok)"
    r"|応募|履歴書|应聘|简历|резюме|ваканси"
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


def concerns_hiring(mail: Incoming, roles: Sequence[RoleFile]) -> bool:
    """Whether a stranger's mail is for a person to see. One that cannot be read may be."""
    if mail.kind is not MessageKind.MESSAGE:
        # A job board's notice of an applicant does both, and a newsletter seldom does.
        return speaks_of_applying(mail) and role_named(mail, roles) is not None
    said = f"{mail.subject}\n{mail.text}"
    words = _words(said)
    return bool(
        mail.is_partly_unread
        or role_named(mail, roles)
        or any(_words(role.title) in words for role in roles)
        or any(pattern.search(words) for pattern in (_OF_APPLYING, _OF_HIRING))
        or any(is_named_as_a_cv(one.filename) for one in mail.attachments)
    )


def author(tx: Tx, mail: Incoming) -> Party | None:
    """Who wrote it, passing over colleagues who forwarded it and the robots of job boards."""
    parties = [*mail.forwarded_from]
    if not (mail.is_forward and parties):
        parties += [mail.sender] if mail.kind is MessageKind.MESSAGE else []
        parties += [mail.reply_to] if mail.reply_to else []
    is_a_colleague = _colleagues(tx)
    outsiders = (one for one in parties if one.address and not is_a_colleague(one))
    return next((one for one in outsiders if not _NOBODY.search(one.address)), None)


def writers(tx: Tx, mail: Incoming) -> list[str]:
    """The addresses whose application it may be about, the likeliest first."""
    parties = [mail.sender, author(tx, mail)]
    if _colleagues(tx)(mail.sender):
        # A colleague may have applied too, if only as a trial, and a CV from them is another's.
        parties = [parties[1], None if possible_cvs(mail) else mail.sender]
    return [email_key(party.address) for party in parties if party and party.address]


def _colleagues(tx: Tx) -> Callable[[Party], bool]:
    ours = {email_key(one.email) for one in reviewers.present(tx)} | {own_address(tx)}
    # A reviewer or an interviewer may work elsewhere, and their own colleagues may apply.
    of_the_company = {own_address(tx), *(email_key(one.email) for one in reviewers.owners(tx))}
    domains = {one.partition("@")[2] for one in of_the_company}

    def is_one(party: Party) -> bool:
        address, domain = email_key(party.address), party.address.lower().partition("@")[2]
        return address in ours or (domain in domains and not _PUBLIC.match(domain))

    return is_one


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
    text, history = (mail.text, "") if mail.is_forward else quoted_history.split_history(mail.text)
    others = [one.filename for one in mail.attachments if one.filename not in kept]
    return Note(
        key=mail.key,
        message_id=mail.message_id,
        sender=mail.sender.address,
        subject=mail.subject,
        text=text,
        history=history,
        other_files=others + mail.logos,
    )


def _suffix(attachment: Attachment) -> str:
    return PurePosixPath(attachment.filename).suffix.lower()


def _words(text: str) -> str:
    return " " + " ".join(re.findall(r"[^\W_]+", fold(text))) + " "
