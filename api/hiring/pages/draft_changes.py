"""Applies a template or the model's draft to the role editor's fields."""

from api.hiring.pages import role_draft
from api.hiring.pages.role_draft import (
    CRITERIA,
    NO_RUBRIC,
    QUESTIONS,
    RULES,
    Draft,
    rows,
    with_rows,
)
from shortlist.engine.language import languages
from shortlist.hiring.role_drafts.request import Drafted
from shortlist.hiring.roles.role_file import RoleFile

_OF_THE_ADVERT = (
    NO_RUBRIC,
    *("title", "employer", "description", "location", "country", "workplace", "pay."),
    *("language", "employment_type"),
    *(f"{RULES}[", f"{QUESTIONS}[", "timing.", "working_days.", "away[", "confirm_invites"),
)
_OF_THE_RUBRIC = ("rubric.", "language", "confirm_invites", "confirm_within", "spend_cap_usd")


def with_template(draft: Draft, template: RoleFile) -> Draft:
    """The rules and the rubric are replaced. A title or questions already written stay."""
    copy = role_draft.copy_of(template)
    has_questions = rows(role_draft.without_empty_rows(draft), QUESTIONS)
    for name in (RULES, CRITERIA) if has_questions else (RULES, QUESTIONS, CRITERIA):
        draft = with_rows(draft, name, rows(copy, name))
    thresholds = {name: copy[name] for name in ("rubric.invite_at", "rubric.review_at")}
    return (
        draft
        | thresholds
        | {NO_RUBRIC: ""}
        | {"title": draft.get("title", "").strip() or template.title}
    )


def with_drafted(draft: Draft, drafted: Drafted) -> Draft:
    """The rules, rubric and language are replaced. Of the rest, only empty fields are filled in."""
    has_pay = any(draft.get(name, "").strip() for name in ("pay.min", "pay.max"))
    facts = {
        name: text
        for name, text in drafted.facts.items()
        if not (has_pay if name.startswith("pay.") else draft.get(name, "").strip())
    }
    # A choice between the formal and the informal catalogue of the advert's language stands.
    language = drafted.facts.get("language")
    if language and languages.tag(language) != languages.tag(draft.get("language", "")):
        facts["language"] = language
    rules = [role_draft.rule_row(one) | {"key": "", "from": line} for one, line in drafted.rules]
    criteria = [
        role_draft.criterion_row(one) | {"key": "", "from": line} for one, line in drafted.criteria
    ]
    invite_at, review_at = drafted.thresholds
    draft = draft | facts | {"rubric.invite_at": str(invite_at), "rubric.review_at": str(review_at)}
    return with_rows(with_rows(draft | {NO_RUBRIC: ""}, RULES, rules), CRITERIA, criteria)


def advert_of(draft: Draft, before: RoleFile | None) -> RoleFile:
    """A role to preview. Its rubric may still be unwritten."""
    return _part(draft, _OF_THE_ADVERT, before)


def rubric_of(draft: Draft, before: RoleFile | None) -> RoleFile:
    """A role to try on CVs. Its advert may still be unwritten."""
    return _part(draft, _OF_THE_RUBRIC, before)


def cap_of(draft: Draft) -> float | None:
    return _part(draft, ("spend_cap_usd",), None).spend_cap_usd


def _part(draft: Draft, names: tuple[str, ...], before: RoleFile | None) -> RoleFile:
    """Takes the named fields from the draft and the rest from the example, which cannot fail."""
    example = role_draft.draft_of(role_draft.example())
    rest = {name: text for name, text in example.items() if not name.startswith(names)}
    typed = {name: text for name, text in draft.items() if name.startswith(names)}
    return role_draft.file_of(rest | typed, before)
