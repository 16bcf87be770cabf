"""Apprise, which knows each service. It is slow to load, so import this only when it is needed."""

import logging

from apprise import Apprise, AppriseAsset, NotifyFormat

from shortlist.engine.notifications.ledger import LONGEST_TRY

# Their warnings quote the address, which is a secret.
for _name in ("apprise", "urllib3", "requests_oauthlib", "oauthlib"):
    logging.getLogger(_name).setLevel(logging.CRITICAL + 1)

_SENDER = AppriseAsset(app_id="Shortlist", app_desc="Shortlist", app_url="", image_url_mask="")


def name_of(url: str) -> str | None:
    """Such as "Slack". None if Apprise cannot use this address."""
    service = Apprise.instantiate(url)
    return None if service is None else str(service.service_name)


def send(url: str, text: str) -> bool:
    """Whether the service took it. This blocks."""
    taken = Apprise([url], asset=_SENDER).notify(
        text, title="Shortlist", body_format=NotifyFormat.TEXT, timeout=LONGEST_TRY.total_seconds()
    )
    return bool(taken)
