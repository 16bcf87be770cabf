"""`doctor`'s check. An address is a secret, so each is named by its place in the setting."""

from shortlist.engine.errors import Refused
from shortlist.engine.notifications import ledger
from shortlist.engine.store.database import Database

_TEST = "`shortlist doctor` sent this. News of applicants and outages will come the same way."
_UNKNOWN = (
    "is not one that Apprise can use. Copy the whole of a chat's webhook address, or write a "
    "plain webhook like jsons://example.com/path."
)


def check(database: Database, *, with_a_test: bool = False) -> str:
    """Says what it found, or raises `Refused` with the fix. This blocks."""
    if not (urls := database.settings.notify_addresses):
        return "None is set, so nothing can tell you that mail is down. Set SHORTLIST_NOTIFY_URLS."
    from shortlist.engine.notifications import services

    names, problems = [], []
    for number, url in enumerate(urls, start=1):
        which = f"Address {number} in SHORTLIST_NOTIFY_URLS"
        if (name := services.name_of(url)) is None:
            problems.append(f"{which} {_UNKNOWN}")
            continue
        names.append(name)
        if with_a_test:
            problem = None if services.send(url, _TEST) else "It did not take a test message."
        else:
            with database.read() as tx:
                problem = ledger.problem(tx, url)
        if problem:
            problems.append(f"{which} ({name}): {problem} Check that its webhook still exists.")
    if problems:
        raise Refused(" ".join(problems))
    then = "Each took a test message." if with_a_test else "To send a test message, add --notify."
    return f"{', '.join(names)}. {then}"
