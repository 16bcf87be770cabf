"""`shortlist`, with its claims switched off. It shows that the checkers can fail."""

from cli.main import main
from shortlist.engine.idempotent import SendStatus
from shortlist.engine.mail.tables import Mail
from shortlist.hiring.outgoing_mail.delivery import MAIL_SENDER
from shortlist.seeking.pursuits import submitting
from shortlist.seeking.pursuits.tables import Pursuit

_claim, _claim_application = MAIL_SENDER.claim, submitting.claim


def claim_nothing(tx, mail_id, address):
    if held := _claim(tx, mail_id, address):
        mail = tx.get_one(Mail, mail_id)
        mail.status, mail.due_at = SendStatus.PENDING, tx.now
    return held


def claim_no_application(tx, submission):
    if token := _claim_application(tx, submission):
        pursuit = tx.get_one(Pursuit, submission.id)
        pursuit.status, pursuit.due_at = SendStatus.PENDING, tx.now
    return token


if __name__ == "__main__":
    MAIL_SENDER.claim, submitting.claim = claim_nothing, claim_no_application
    main()
