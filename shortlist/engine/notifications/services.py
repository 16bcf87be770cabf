"""Apprise, which knows each service. It is slow to load, so import this only when it is needed."""

import logging
import re

from apprise import Apprise, AppriseAsset, NotifyFormat

from shortlist.engine.notifications.ledger import LONGEST_TRY

# Their warnings quote the address, which is a secret.
for _name in ("apprise", "urllib3", "requests_oauthlib", "oauthlib"):
    logging.getLogger(_name).setLevel(logging.CRITICAL + 1)

_SENDER = AppriseAsset(app_id="Shortlist", app_desc="Shortlist", app_url="", image_url_mask="")
_MARKDOWN_MARK = re.compile(r"[\\`*_~\[\]<>]")
_LINK_AT_END = re.compile(r"https?://\S+$")


def name_of(url: str) -> str | None:
    """Such as "Slack". None if Apprise cannot use this address."""
    service = Apprise.instantiate(url)
    return None if service is None else str(service.service_name)


def send(url: str, text: str) -> bool:
    """Whether the service took it. This blocks."""
    if (service := Apprise.instantiate(url, asset=_SENDER)) is None:
        return False
    body_format = NotifyFormat.TEXT
    if service.resolve_format(body_format) == NotifyFormat.MARKDOWN:
        # Teams takes only Markdown, and Apprise's conversion would escape each dot in a link.
        text, body_format = "\n\n".join(map(_as_markdown, text.splitlines())), NotifyFormat.MARKDOWN
    taken = Apprise(service).notify(
        text, title="Shortlist", body_format=body_format, timeout=LONGEST_TRY.total_seconds()
    )
    return bool(taken)


def _as_markdown(line: str) -> str:
    """The link that ends a line can be followed, and a role's title stays text."""
    link = "".join(_LINK_AT_END.findall(line))
    words = _MARKDOWN_MARK.sub(r"\\\g<0>", line.removesuffix(link))
    return f"{words}[{link}]({link})" if link else words
