"""Says which sites are never called, and when two links are to one page."""

import re
from urllib.parse import parse_qsl, urlencode, urlsplit

_FORBIDDEN = {
    "LinkedIn": r"linkedin\.com|lnkd\.in",
    "Indeed": r"indeed\.(?:com?\.)?[a-z]{2,3}",
    "We Work Remotely": r"weworkremotely\.com",
}
_TRACKING = re.compile(
    r"utm_.*|mc_.*|ref|referr?er|source|src|trk|gh_src|lever-.*|fbclid|gclid|msclkid", re.I
)


def forbidden(url: str) -> str | None:
    """Why this site is never called, if it is one of those whose terms forbid it."""
    for name, hosts in _FORBIDDEN.items():
        if re.search(rf"(?:^|\.)(?:{hosts})\.?$", urlsplit(url).hostname or ""):
            return (
                f"{name} does not allow programs to read it. Copy the posting's text and paste "
                "it in, or give the employer's own careers page."
            )
    return None


def canonical(url: str) -> str:
    """What stays the same however a link to one page is dressed up."""
    parts = urlsplit(url)
    host = re.sub(r"^www\.|:(?:80|443)$", "", parts.netloc.lower())
    path = parts.path.rstrip("/")
    query = urlencode(sorted(p for p in parse_qsl(parts.query) if not _TRACKING.fullmatch(p[0])))
    # "#apply" is a place on the page, but "#/jobs/12" is a page of its own.
    fragment = parts.fragment if re.search(r"[/\d]", parts.fragment) else ""
    return host + path + (query and f"?{query}") + (fragment and f"#{fragment}")
