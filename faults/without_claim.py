"""`shortlist`, with the ledger's claim switched off. It shows that the checker can fail."""

from cli.main import main
from shortlist.engine.mail.tables import Mail
from shortlist.engine.once import SendStatus
from shortlist.hiring.letters.delivery import POST

_claim = POST.claim


def claim_nothing(tx, mail_id, address):
    if held := _claim(tx, mail_id, address):
        mail = tx.get_one(Mail, mail_id)
        mail.status, mail.due_at = SendStatus.PENDING, tx.now
    return held


if __name__ == "__main__":
    POST.claim = claim_nothing
    main()
