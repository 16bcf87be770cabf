"""Tells which application a mail is about, and which stage its words suggest. No model is asked."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from shortlist.engine.inbox.incoming import Incoming
from shortlist.engine.text import email_key, fold
from shortlist.seeking.fit.tokens import has_phrase
from shortlist.seeking.postings.asides import sentences
from shortlist.seeking.postings.companies import company_key, without_legal_form
from shortlist.seeking.search.tables import Stage

# The domains from which hiring systems write for their customers.
_SYSTEM = re.compile(
    r"[@.](?:greenhouse(?:-mail)?\.io|lever\.co|ashbyhq\.com|(?:myworkday|workday)\.com|icims\.com"
    r"|workable(?:mail)?\.com|smartrecruiters(?:mail)?\.com|personio\.(?:de|com)|bamboohr\.com"
    r"|teamtailor(?:-mail)?\.com|recruitee(?:mail)?\.com|rippling\.com)$"
)
_ABOUT_APPLYING = re.compile(
    r"\b(?:your (?:\w+ )?(?:application|candidacy|candidature)|for applying|you applied"
    r"|(?:your|an|first|second|final|phone|video) interview|interview (?:invitation|request|with)"
    r"|offer (?:letter|of employment)|(?:ihre|deine) bewerbung)\b"
)
_A_JOB = re.compile(
    r"\b(?:job|role|position|vacancy|opening|candida\w+|recruit\w+|talent|hiring|interview\w*|cv|resume|stelle)\b"
)
_AN_ADVERTS_SUBJECT = re.compile(
    r"^(?!re:).*\b(?:newsletter|webinar|(?:are|re|is|now) hiring|apply (?:now|today)"
    r"|job alerts?|new jobs|jobs? (?:for you|you m\w+ like)|recommended jobs)\b"
)

# The first that any sentence has is taken, since a refusal also thanks one for the interview.
_WORDINGS = {
    Stage.REJECTED: r"(?:not|n't|unable) (?:\w+ ){0,3}(?:mov(?:e|ing) (?:you |your \w+ )?forward"
    r"|proceed|progress|(?:take|taking) (?:your \w+|you|it|this) (?:any )?(?:further|forward)"
    r"|(?:offer|offering|invite|inviting) you)|with (?:a )?candidates? who|regret to inform"
    r"|(?:forward|proceed|ahead|pursue|go) (?:with )?(?:an)?other (?:candidate|applicant)"
    r"|(?:been|was|were) unsuccessful|not (?:been )?(?:successful|selected|shortlisted)"
    r"|(?:position|role) has (?:now )?been filled|no longer (?:under|being) consider",
    Stage.OFFER: r"(?:pleased|delighted|happy|excited|thrilled|like) to (?:(?:extend|make you) an "
    r"offer|offer you (?:the|a|this) (?:\w+ ){0,4}(?:position|role|job))"
    r"|offer (?:letter|of employment)",
    Stage.INTERVIEW: r"\b(?:invite|inviting|invitation|schedule|arrange|set up|book|offer you"
    r"|available|availability|free) .{0,60}\b(?:interview|call|chat|conversation|screen)\b"
    r"|interview (?:invitation|request|confirmation|is (?:confirmed|scheduled|booked))",
    Stage.CONFIRMED: r"received your application|application (?:\w+ ){0,8}(?:been|was) received"
    r"|application received|thanks?(?: you)? for (?:applying|your application)",
}
_PATTERNS = {stage: re.compile(words) for stage, words in _WORDINGS.items()}
# A receipt says what will happen "if" one is chosen, or is not.
_ONLY_MAYBE = re.compile(
    r"\b(?:if|should|unless|in (?:the )?(?:event|case)|only|may|might)\b(?! \d)"
)
_LONGEST_QUOTE = 400


@dataclass(frozen=True)
class Application:
    id: str
    company: str
    title: str
    addresses: set[str]  # Where it was sent, and the contact's.
    message_ids: set[str]  # Of its replies so far.


def about(mail: Incoming, applications: Sequence[Application]) -> list[Application]:
    """Those that it may be about. It is other mail unless it comes from the employer's side."""
    if in_thread := [one for one in applications if one.message_ids & {*mail.references}]:
        return in_thread
    said = f"{mail.subject}\n{mail.text[:5000]}"
    plain, addresses = fold(said), {email_key(mail.sender.address), *mail.failed}
    stage, _ = suggestion(said)
    if not (stage and _A_JOB.search(plain)) and _is_an_advert(mail, applications):
        return []
    is_about_applying, is_from = _is_about_applying(mail, plain, stage), _is_from(mail, said)
    # The same systems send payslips, whose text can name any company.
    is_from_a_system, is_named_by = _is_from_a_system(mail), _is_from(mail, mail.subject)
    found = [
        one
        for one in applications
        if one.addresses & addresses
        or (is_from(one.company) and (is_about_applying or has_phrase(said, one.title)))
        or (is_from_a_system and is_named_by(one.company))
    ]
    named = [one for one in found if has_phrase(said, one.title)]
    # "Senior Developer" names that job, and not also the job of "Developer".
    longest = max((len(one.title) for one in named), default=0)
    return [one for one in named if len(one.title) == longest] or found


def suggestion(text: str) -> tuple[Stage | None, str]:
    """With the sentence that suggests it."""
    # A plain-text mail breaks its lines anywhere.
    every = sentences(re.sub(r"(?<=[^\s.!?])[ ]*\n(?=[a-z])|(?<=[a-z])[ ]*\n(?=\w)", " ", text))
    folded = {one: fold(one) for one in every if len(one) <= _LONGEST_QUOTE}
    for stage, pattern in _PATTERNS.items():
        for sentence, plain in folded.items():
            found = pattern.search(plain)
            if (
                found
                and not _ONLY_MAYBE.search(plain[: found.start()])
                and not _depends(plain[found.end() :], stage)
            ):
                return stage, sentence.strip()
    return None, ""


def _depends(rest: str, stage: Stage) -> bool:
    """As in "we will arrange an interview if your profile matches"."""
    return stage is not Stage.CONFIRMED and bool(
        re.search(r"\b(?:if|should) (?:your|we|there|you are (?:sel|suc|short))", rest)
    )


def _is_an_advert(mail: Incoming, applications: Sequence[Application]) -> bool:
    """Only by its subject. Hiring systems mark their replies as bulk, with a way to unsubscribe."""
    if not mail.may_be_a_persons:
        return False  # A bounce or an out-of-office note answers something that the user sent.
    subject = fold(mail.subject)
    for one in applications:
        subject = subject.replace(fold(one.title), "")  # Such as "Newsletter Editor".
    return bool(_AN_ADVERTS_SUBJECT.search(subject) and not _ABOUT_APPLYING.search(subject))


def _is_from(mail: Incoming, said: str) -> Callable[[str], bool]:
    """A test of a company's name. The mail is read once, however many there are."""
    address = email_key(mail.sender.address)
    mailbox, _, domain = address.rpartition("@")
    # Not the domain's last label, nor a mailbox's name, which anyone can choose.
    keys, naming = {*map(company_key, domain.split(".")[:-1])}, mail.sender.name
    if _is_from_a_system(mail):
        keys, naming = keys | {company_key(mailbox)}, f"{naming} {said}"
    naming = without_legal_form(naming)

    def is_from(company: str) -> bool:
        key = company_key(company)
        return bool(key) and (key in keys or has_phrase(naming, without_legal_form(company)))

    return is_from


def _is_from_a_system(mail: Incoming) -> bool:
    return bool(_SYSTEM.search(email_key(mail.sender.address)))


def _is_about_applying(mail: Incoming, plain: str, suggested: Stage | None) -> bool:
    """A bank also writes of "your application", so some word has to show that it is for a job."""
    if suggested is Stage.INTERVIEW:
        return True  # "Are you free for a call?" has no such word, and must not be missed.
    is_for_a_job = _A_JOB.search(plain) or _is_from_a_system(mail)
    return bool((suggested or _ABOUT_APPLYING.search(plain)) and is_for_a_job)
