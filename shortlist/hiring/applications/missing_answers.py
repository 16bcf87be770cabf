"""The rules and questions that an applicant was never asked."""

from shortlist.hiring.applications.flags import Flag
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.roles import rules
from shortlist.hiring.roles.role_file import RoleFile


def unanswered(role: RoleFile, application: ApplicationRow) -> list[str]:
    """The questions that the form asks of everyone, and that this application has no answer to."""
    answered = {*rules.in_force(role.rules, application.answers)}
    answered |= {one.key for one in application.question_answers or ()}
    return [one.question for one in role.asked_of_everyone if one.key not in answered]


def not_asked(role: RoleFile, application: ApplicationRow) -> list[str]:
    """Someone who used the form lacks only the rules added since, as a question judges nobody."""
    if Flag.NOT_ASKED in application.flags:
        return unanswered(role, application)
    answered = rules.in_force(role.rules, application.answers)
    return [rule.question for rule in role.rules if rule.key not in answered]
