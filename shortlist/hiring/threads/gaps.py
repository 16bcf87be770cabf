"""The rules and questions that an applicant was never asked."""

from shortlist.hiring.roles import rules
from shortlist.hiring.roles.role_file import RoleFile
from shortlist.hiring.threads.flags import Flag
from shortlist.hiring.threads.tables import Thread


def unanswered(role: RoleFile, thread: Thread) -> list[str]:
    """The questions that the form asks of everyone, and that this application has no answer to."""
    answered = {*rules.in_force(role.rules, thread.answers)}
    answered |= {one.key for one in thread.question_answers or ()}
    return [one.question for one in role.asked_of_everyone if one.key not in answered]


def not_asked(role: RoleFile, thread: Thread) -> list[str]:
    """Someone who used the form lacks only the rules added since, as a question judges nobody."""
    if Flag.NOT_ASKED in thread.flags:
        return unanswered(role, thread)
    answered = rules.in_force(role.rules, thread.answers)
    return [rule.question for rule in role.rules if rule.key not in answered]
