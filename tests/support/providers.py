"""The mail server and the model that a `Desk` calls, and some of their refusals.

One of each serves all the desks of a process, since starting them takes longer than most tests do.
"""

from functools import cache

from shortlist.cv.reader import Reader
from shortlist.engine.model.providers import model_for
from shortlist.engine.settings import Settings
from tests.support.mailbox import HANG_UP, Mailbox
from tests.support.model import KEY, Model

# A mail server gives the first two when it is told the recipient, and the rest after the body.
NO_SUCH_ADDRESS = "550 5.1.1 No such user"
MAILBOX_IS_FULL = "452 4.2.2 Over quota"
ABOUT_THE_ADDRESS = (NO_SUCH_ADDRESS, MAILBOX_IS_FULL)
TRY_LATER = "451 4.3.0 Try later"
SERVER_IS_CLOSING = "421 4.3.2 Closing"
QUOTA_IS_USED_UP = "550 5.4.5 Daily sending quota exceeded"
UNFORESEEN_REFUSAL = "554 5.7.0 Something new"
NO_ANSWER = HANG_UP

mail_server, model_server, reader = cache(Mailbox), cache(Model), cache(Reader)


@cache
def model(has_a_key):
    settings = Settings(
        anthropic_api_key=KEY if has_a_key else None, anthropic_base_url=model_server().url
    )
    return model_for(settings)
