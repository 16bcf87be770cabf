"""The right that each page and route needs. One that is not listed here is an owner's alone.

A page and the API route that does the same share a line: `/app` and `/api/v1` are left off.
"""

import re
from functools import partial

from fastapi import Request

from shortlist.engine.reviewers import Reviewer
from shortlist.engine.store.database import Database
from shortlist.hiring.team import access
from shortlist.hiring.team.access import Right

_ROUTES = {
    Right.READ: """
        GET /
        GET /queue
        GET /search
        GET /mail
        GET /applications
        GET /applications/{id}
        GET /applications/{id}/timeline
        GET /applications/{id}/scorecards
        GET /applications/{id}/cv
        GET /applications/{id}/cv.png
        GET /applications/{id}/files/{file_id}
        GET /roles
        GET /roles/{slug}
        GET /roles/{slug}/applications
        GET /roles/{slug}/applications.csv
        GET /roles/{slug}/report
        GET /roles/{slug}/agreement

        GET /reviewers
        POST /reviewers/token
        POST /sign-out
        GET /calendar
        POST /calendar
        POST /calendar/remove

        GET /ask
        POST /ask
        GET /ask/{id}
        POST /ask/{id}/questions
        POST /ask/{id}/confirm
        POST /ask/{id}/dismiss
        POST /ask/{id}/stop
        POST /ask/{id}/delete
        POST /roles/{slug}/conversations
        GET /conversations
        GET /conversations/{id}
        DELETE /conversations/{id}
        POST /conversations/{id}/questions
        POST /conversations/{id}/turns/{turn}/confirm
        POST /conversations/{id}/turns/{turn}/dismiss
        POST /conversations/{id}/stop
    """,
    Right.NOTE: """
        POST /applications/{id}/notes
        GET /applications/{id}/scorecard
        POST /applications/{id}/scorecard
        POST /applications/{id}/scorecards
    """,
    Right.DECIDE: """
        POST /applications/{id}/verdict
        POST /applications/{id}/undo
        GET /declines
        POST /declines
        POST /declines/undo

        POST /applications/{id}/messages
        POST /applications/{id}/messages/{mail_id}/undo
        POST /applications/{id}/replies/read
        POST /applications/{id}/replies/{reply_id}/read

        GET /attention
        POST /applications/{id}/extend
        POST /applications/{id}/withdraw
        POST /applications/{id}/reopen
        POST /applications/{id}/retry
        POST /applications/{id}/name
        POST /applications/{id}/address
        POST /applications/{id}/amend
        POST /applications/{id}/flags/{flag}/clear
        DELETE /applications/{id}/flags/{flag}
        POST /applications/{id}/booking
        DELETE /applications/{id}/booking
        POST /applications/{id}/booking/cancel
        POST /applications/{id}/mails/{mail_id}/resend
        POST /applications/{id}/mails/{mail_id}/dismiss
        POST /mails/{id}/resend
        POST /mails/{id}/dismiss
    """,
}
NEEDS = {
    line.strip(): right
    for right, lines in _ROUTES.items()
    for line in lines.splitlines()
    if line.strip()
}
# What a part of a path names, by the word before it.
_NAMES = {
    "roles": "role",
    "applications": "application_id",
    "mails": "mail_id",
    "messages": "mail_id",
}


def admit(request: Request, whole: Database, person: Reviewer) -> Database:
    if access.may(person, Right.MANAGE):
        return whole
    template = request.scope["route"].path
    about = {
        _NAMES[word]: request.path_params[name]
        for word, name in re.findall(r"(\w+)/\{(\w+)}", template)
        if word in _NAMES
    }
    with whole.read() as tx:
        access.admit(
            tx, person, NEEDS.get(line_of(request.method, template), Right.MANAGE), **about
        )
    return whole.narrowed(partial(access.narrow, person=person))


def line_of(method: str, template: str) -> str:
    path = re.sub(r"^/(app|api/v1)\b", "", template) or "/"
    return f"{'GET' if method == 'HEAD' else method} {path}"
