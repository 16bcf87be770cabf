"""The screen's own checks before going live, for the doctor and the Set-up page."""

from sqlmodel import col, select

from shortlist.engine.idempotent import SendStatus
from shortlist.engine.mail.tables import Mail
from shortlist.engine.setup import summary
from shortlist.engine.setup.checks import ToDo
from shortlist.engine.store.database import Tx
from shortlist.engine.text import counted
from shortlist.hiring.applications.mail_kinds import MailKind
from shortlist.hiring.careers import company
from shortlist.hiring.replies_and_cvs.tables import Reply
from shortlist.hiring.reports.records import listed_roles


def privacy_notice(tx: Tx) -> str:
    if not company.look(tx).privacy_notice:
        raise ToDo(
            "Applicants are shown none. Under Careers page, begin from our draft or link to yours."
        )
    return "Each form and each mail to an applicant links to it."


def first_role(tx: Tx) -> str:
    if not (roles := listed_roles(tx)):
        raise ToDo("The careers page lists no open role. Make one under Roles.")
    return f"The careers page lists {counted(len(roles), 'open role')}."


def test_application(tx: Tx) -> str:
    receipts = select(Mail.id).filter_by(kind=MailKind.RECEIPT, status=SendStatus.SENT)
    if tx.exec(receipts.limit(1)).first() is None:
        raise ToDo(
            "No applicant has been sent a receipt. Once mail is set up, apply yourself, from a "
            "phone and with a private address."
        )
    done = "An application came in, and its receipt was sent."
    if not summary.of(tx).mailbox.is_set:
        return done
    if tx.exec(select(col(Reply.id)).limit(1)).first() is None:
        raise ToDo(f"{done} Now reply to that mail, to see that the reply reaches its page here.")
    return f"{done} A reply has been read."
