"""Adds an applicant to another role, with the CV that they sent."""

from shortlist.cv.upload import Upload
from shortlist.engine.errors import Conflict
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import events, rows
from shortlist.hiring.applications.flags import Flag
from shortlist.hiring.applications.tables import ApplicationRow, Cv, CvFile
from shortlist.hiring.intake import applying


def consider(tx: Tx, application_id: str, slug: str, *, by: str) -> ApplicationRow:
    """Returns the new application, which waits for its release as any that a person adds."""
    own = rows.application(tx, application_id).role
    roles = {one: rows.share_role(tx, one).file for one in sorted({own, slug})}
    first, role = rows.lock_application(tx, application_id), roles[slug]
    if Flag.ERASURE_ASKED_FOR in first.flags:
        raise Conflict("They have asked to be erased.", application_id=first.id)
    if rows.application_by_address(tx, slug, first.email):
        raise Conflict(
            f"They already have an application for {role.title}.", application_id=first.id
        )
    cv, file = tx.get_one(Cv, first.cv_id), tx.get(CvFile, first.cv_id)
    # An answer is carried over only to the very same question.
    said = {question: first.answers[key] for key, question in first.asked.items()}
    answers = {rule.key: said[rule.question] for rule in role.rules if rule.question in said}
    was_promised_no_model = roles[own].rubric is None and role.rubric is not None
    added, _ = applying.apply(
        tx,
        slug,
        name=first.name,
        email=first.email,
        answers=answers,
        cv=Upload(cv.filename, file.data) if file else None,
        person_only=Flag.PERSON_ONLY in first.flags or was_promised_no_model,
        source=first.source or "",
        imported_by=by,
    )
    events.record(tx, first, "considered", "For another role.", by=by)
    return added
