"""Web addresses: tidying what she types, and telling which may be called."""

import re
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import parse_qsl, urlencode, urlsplit

import httpx2

_FORBIDDEN = {
    "LinkedIn": r"linkedin\.com|lnkd\.in",
    "Indeed": r"indeed\.(?:com?\.)?[a-z]{2,3}",
    "We Work Remotely": r"weworkremotely\.com",
}
_TRACKING = re.compile(
    r"utm_.*|mc_.*|ref|referr?er|source|src|trk|gh_src|lever-.*|fbclid|gclid|msclkid", re.I
)
# Networks with IPv6 alone reach every IPv4 address through this range.
_NAT64 = ip_network("64:ff9b::/96")


def is_web(url: str) -> bool:
    try:
        parsed = httpx2.URL(url)
        return parsed.scheme in ("http", "https") and bool(parsed.host) and bool(origin(url))
    except (httpx2.InvalidURL, ValueError):
        return False


def web_address(typed: str) -> str:
    """An address in full. Browsers hide the https://, so people leave it out."""
    url = typed.strip()
    if re.match(r"[\w-]+(\.[\w-]+)+(:\d+)?([/?#]|$)", url):
        url = f"https://{url}"
    if not is_web(url):
        raise ValueError("Give a full address that starts with https://.")
    return url


def forbidden(url: str) -> str | None:
    """Why this site is never called, if it is one of those whose terms forbid it."""
    for name, hosts in _FORBIDDEN.items():
        if re.search(rf"(?:^|\.)(?:{hosts})\.?$", urlsplit(url).hostname or ""):
            return (
                f"{name} does not allow programs to read it. Copy the posting's text and paste "
                "it in, or give the employer's own careers page."
            )
    return None


def origin(url: str) -> str:
    parts = urlsplit(url)
    port = parts.port or (443 if parts.scheme == "https" else 80)
    return f"{parts.scheme}://{parts.hostname}:{port}"


def canonical(url: str) -> str:
    """What stays the same however a link to one page is dressed up."""
    parts = urlsplit(url)
    host = re.sub(r"^www\.|:(?:80|443)$", "", parts.netloc.lower())
    path = parts.path.rstrip("/")
    query = urlencode(sorted(p for p in parse_qsl(parts.query) if not _TRACKING.fullmatch(p[0])))
    # "#apply" is a place on the page, but "#/jobs/12" is a page of its own.
    fragment = parts.fragment if re.search(r"[/\d]", parts.fragment) else ""
    return host + path + (query and f"?{query}") + (fragment and f"#{fragment}")


def is_public(ip: str) -> bool:
    address = ip_address(ip)
    if isinstance(address, IPv6Address):
        if address in _NAT64:
            address = IPv4Address(address.packed[-4:])
        else:
            address = address.ipv4_mapped or address.sixtofour or address
    return address.is_global and not address.is_multicast
