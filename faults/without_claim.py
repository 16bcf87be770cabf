"""`shortlist`, with the ledger's claim switched off. It shows that the checker can fail."""

from cli.main import main
from shortlist.mail.kinds import MailStatus
from shortlist.operations import delivery
from shortlist.store.tables import Mail

_claim = delivery.claim


def claim_nothing(tx, mail_id, address):
    if held := _claim(tx, mail_id, address):
        mail = tx.get_one(Mail, mail_id)
        mail.status, mail.due_at = MailStatus.PENDING, tx.now
    return held


if __name__ == "__main__":
    delivery.claim = claim_nothing
    main()
