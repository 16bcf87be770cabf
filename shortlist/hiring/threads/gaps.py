"""What someone who did not use the form was never asked."""

from shortlist.hiring.roles.role_file import RoleFile
from shortlist.hiring.threads.flags import Flag
from shortlist.hiring.threads.tables import Thread


def unanswered(role: RoleFile, thread: Thread) -> list[str]:
    """The questions that the form asks of everyone, and that this application has no answer to."""
    answered = {*thread.answers, *(one.key for one in thread.question_answers or ())}
    return [one.question for one in role.asked_of_everyone if one.key not in answered]


def not_asked(role: RoleFile, thread: Thread) -> list[str]:
    """A question that was added after someone used the form is not held against them."""
    return unanswered(role, thread) if Flag.NOT_ASKED in thread.flags else []
