"""The warnings that are shown before a role is saved."""

from collections.abc import Iterator

from shortlist.engine import installation
from shortlist.engine.installation import KEYWORD_SCORER
from shortlist.engine.language import formats, guessing, languages
from shortlist.engine.model import ledger
from shortlist.engine.store.database import Tx
from shortlist.engine.text import counted
from shortlist.hiring.applications import rows
from shortlist.hiring.careers import company
from shortlist.hiring.interviews import availability, hosts, places, slots
from shortlist.hiring.retention.dates import WARNING_LEAD
from shortlist.hiring.roles import rubric
from shortlist.hiring.roles.protected import protected_characteristic
from shortlist.hiring.roles.role_file import RoleFile
from shortlist.hiring.roles.tables import Role
from shortlist.hiring.roles.workdays import is_working_day, undo_window_is_too_long

NO_PRIVACY_NOTICE = (
    "Applicants are shown no privacy notice. The page “Careers page” has one to start from."
)


def warnings(tx: Tx, role: Role | None, file: RoleFile) -> tuple[list[str], bool]:
    """The warnings, and whether any is about people who have already applied."""
    of_file = [*_of_timing(tx, file), *_of_hosts(tx, file), *_of_language(file)]
    of_file += [*_of_fairness(file), *_of_scorer(tx, file)]
    if role is None:
        return of_file + ([] if company.look(tx).privacy_notice else [NO_PRIVACY_NOTICE]), False
    thresholds = rubric.threshold_warning(role.file.rubric, file.rubric)
    of_applicants = list(_of_applicants(tx, role, file))
    return [*filter(None, [thresholds]), *of_applicants, *of_file], bool(of_applicants)


def _of_applicants(tx: Tx, role: Role, file: RoleFile) -> Iterator[str]:
    if role.closed_at and file.timing.keep_for.after(role.closed_at, file.zone) <= tx.now:
        yield "With this keep_for, the role's applications are erased at once."

    asked = {(rule.key, rule.kind): rule.question for rule in role.file.rules}
    has_answers = rows.has_applications(tx, role.slug)
    is_scored_by_a_model = file.rubric and installation.has_a_model(tx)
    if has_answers and is_scored_by_a_model and not role.file.rubric:
        yield (
            "Those who have applied were told that no AI model reads their CV. With a rubric, one "
            "will read the CV of everyone who is undecided. Tell them first, or make a new role."
        )
    for rule in file.rules:
        if has_answers and (was := asked.get((rule.key, rule.kind))) not in (None, rule.question):
            yield (
                f"Answers already given to “{was}” will count as answers to "
                f"“{rule.question}” If that is another question, remove this rule and add a new "
                "one, with a key of its own."
            )

    coming = availability.coming_bookings(tx, role)
    if ours := places.moved_by(tx, role, file):
        yield f"The new place is mailed to both sides of {counted(len(ours), 'booked interview')}."
    days = [booking.start.astimezone(file.zone).date() for booking in coming if booking.start]
    if off := [d for d in days if is_working_day(role.file, d) and not is_working_day(file, d)]:
        yield (
            f"{counted(len(off), 'interview stays', 'interviews stay')} booked for days that you "
            f"would no longer work, from {min(off).day} {min(off):%B}. Move or cancel each."
        )


def _of_timing(tx: Tx, file: RoleFile) -> Iterator[str]:
    if (keep_for := file.timing.keep_for).span < WARNING_LEAD:
        months = f' For months, write "{keep_for.amount}mo".' if keep_for.unit == "m" else ""
        start = "the role closes" if file.timing.keep_from == "role_closes" else "they end"
        yield (
            f"With this keep_for, applications are erased {keep_for.in_words} after {start}, "
            f"answered or not.{months}"
        )
    if undo_window_is_too_long(file):
        yield (
            "undo_window is over half of answer_within, so a verdict's mail can miss the promised "
            "time. Shorten it."
        )
    for plan in file.every_round:
        if not plan.booking_url and not any(slots.free_slots(file, tx.now, [], [], plan.number)):
            which = f" for “{plan.title}”" if plan.number > 1 else ""
            yield f"These interview hours leave no slot to book{which}."


def _of_hosts(tx: Tx, file: RoleFile) -> Iterator[str]:
    for plan in file.every_round:
        able = [one.email for one in hosts.named(tx, file, plan.number)]
        for host in (one for one in plan.hosts if one not in able):
            yield (
                f"{host} has no access to this role. Until you give it, “{plan.title}” is "
                f"booked {'without them' if able else 'with everyone on the role'}."
            )


def _of_language(file: RoleFile) -> Iterator[str]:
    """Shortlist translates its own sentences, and never the role's."""
    asked = " ".join(one.question for listed in (file.rules, file.questions) for one in listed)
    written = {"the description": file.description, "the questions": asked}
    written |= {f"wording.{key}": text for key, text in file.wording}
    parts: dict[str, list[str]] = {}
    for what, text in written.items():
        if other := guessing.other_language(text, file.language):
            parts.setdefault(languages.name(other).partition(",")[0], []).append(what)
    for name, found in parts.items():
        yield (
            f"The role’s language is {languages.name(file.language)}, but there seems to be {name} "
            f"in {formats.listed(found)}, so applicants would read both. Change one or the other."
        )


def _of_fairness(file: RoleFile) -> Iterator[str]:
    asked = {f"The rule '{rule.key}'": f"{rule.key}. {rule.question}" for rule in file.rules}
    for q in file.questions:
        asked[f"The question '{q.key}'"] = ". ".join([q.key, q.question, *q.options])
    for c in file.criteria:
        asked[f"The criterion '{c.key}'"] = ". ".join([c.title, *c.levels.values(), *c.keywords])
    for what, text in asked.items():
        if found := protected_characteristic(text):
            yield (
                f"{what} seems to ask about {found}, a protected characteristic. "
                "That may be unlawful."
            )


def _of_scorer(tx: Tx, file: RoleFile) -> Iterator[str]:
    scorer = installation.scorer(tx)
    if scorer == KEYWORD_SCORER:
        yield from (
            f"The criterion '{c.key}' has no keywords, so without a model it always scores 0."
            for c in file.criteria
            if not c.keywords
        )
    elif file.rubric and ledger.listed_price(tx.settings, scorer) is None:
        if not installation.is_behind_a_url(scorer):
            yield (
                f"No price is known for {scorer}, so costs assume the dearest model. "
                "Set SHORTLIST_MODEL_PRICES."
            )
        elif file.spend_cap_usd is not None:
            yield (
                f"No price is known for {scorer}, so it counts as free and never reaches the "
                "spending cap. If you pay for it, set SHORTLIST_MODEL_PRICES."
            )
