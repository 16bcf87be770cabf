"""Checks the SPF and DMARC records of the domain that mail comes from."""

import re
from urllib.parse import urlsplit

import dns.asyncresolver
import dns.exception
import dns.resolver

from shortlist.engine.setup import providers
from shortlist.engine.setup.checks import ToDo

_PATIENCE = 5  # Seconds, for each question.
_MOST_LOOKUPS = 10  # RFC 7208, section 4.6.4.
_COSTS_A_LOOKUP = re.compile(r"[+?~-]?(include:|redirect=|exists:|(a|mx|ptr)\b)")
_LEADS_ON = re.compile(r"(?:\+?include:|redirect=)([^%]+?)\.?")
_RESERVED = re.compile(r"(.+\.)?(example(\.com|\.net|\.org)?|test|invalid|localhost)")


async def check(domain: str, smtp_host: str, dns_server: str | None) -> str:
    """Says what is in place, or raises `ToDo` with each record to add or mend."""
    if _RESERVED.fullmatch(domain := domain.lower()):
        raise ToDo(f"{domain} is kept for examples and tests. Send from a domain of your own.")
    provider = providers.at(smtp_host)
    try:
        records = _Records(dns_server)
        spf = await _spf_problem(records, domain, provider)
        dmarc = await _dmarc_problem(records, domain)
    except dns.exception.DNSException:
        raise ToDo(f"DNS gave no answer about {domain}, so its records are not checked.") from None
    if spf or dmarc:
        raise ToDo(" ".join(filter(None, [spf, dmarc, "Until then, mail may be filed as spam."])))
    if provider and provider.has_own_spf:
        found = f"a DMARC record, and {provider.name} sees to SPF"
    elif provider and provider.spf:
        found = f"a DMARC record, and an SPF record that includes {provider.name}"
    else:
        found = "SPF and DMARC records, though whether SPF covers your server is not checked"
    return f"{domain} has {found}. DKIM is not checked: turn it on at your mail provider."


class _Records:
    def __init__(self, server: str | None) -> None:
        self._resolver = dns.asyncresolver.Resolver(configure=server is None)
        if server:
            parts = urlsplit(f"//{server}")
            self._resolver.port = parts.port or 53
            self._resolver.nameservers = [parts.hostname or ""]

    async def beginning(self, name: str, start: str) -> list[str]:
        """A long record comes in pieces, which are joined with nothing between them."""
        try:
            answer = await self._resolver.resolve(f"{name}.", "TXT", lifetime=_PATIENCE)
        except (dns.resolver.NXDOMAIN, dns.resolver.NoAnswer):
            return []
        texts = (b"".join(one.strings).decode(errors="replace").lower() for one in answer)
        return [text for text in texts if re.match(start, text)]

    async def spf(self, name: str) -> list[str]:
        return await self.beginning(name, "v=spf1( |$)")

    async def dmarc(self, name: str) -> list[str]:
        return await self.beginning(f"_dmarc.{name}", r"v\s*=\s*dmarc1\s*(;|$)")


async def _spf_problem(
    records: _Records, domain: str, provider: providers.Provider | None
) -> str | None:
    if provider and provider.has_own_spf:
        return None
    needed, found = provider and provider.spf, await records.spf(domain)
    if not found:
        text = f"“v=spf1 include:{needed} ~all”" if needed else "that your mail provider gives"
        return f"{domain} has no SPF record. Add the TXT record {text}."
    if len(found) > 1:
        return f"{domain} has {len(found)} SPF records, so none counts. Merge them into one."
    if {"all", "+all"} & set(found[0].split()):
        return f"The SPF record of {domain} lets anyone send as you. End it with “~all”."
    reached, lookups = await _follow(records, found[0])
    if lookups > _MOST_LOOKUPS:
        return (
            f"The SPF record of {domain} takes more than {_MOST_LOOKUPS} lookups, so it can fail. "
            "Take out the services that you no longer use."
        )
    # An address at the provider's own domain is covered by that domain's own record.
    if needed and not any(f".{name}".endswith(f".{needed}") for name in [domain, *reached]):
        return f"The SPF record of {domain} lacks “include:{needed}”. Add that after “v=spf1”."
    return None


async def _follow(records: _Records, record: str) -> tuple[list[str], int]:
    """The names that a record takes in, at any depth, and the lookups that they cost."""
    reached, lookups, terms = [], 0, record.split()
    while terms and lookups <= _MOST_LOOKUPS:
        term = terms.pop(0)
        if _COSTS_A_LOOKUP.match(term):
            lookups += 1
        if found := _LEADS_ON.fullmatch(term):
            reached.append(found[1])
            terms += " ".join(await records.spf(found[1])).split()
    return reached, lookups


async def _dmarc_problem(records: _Records, domain: str) -> str | None:
    """A domain with no record of its own falls under that of the nearest one above it."""
    labels = domain.split(".")
    for name in (".".join(labels[start:]) for start in range(len(labels) - 1)):
        match await records.dmarc(name):
            case []:
                continue
            case [record] if re.search(r";\s*p\s*=\s*(none|quarantine|reject)\s*(;|$)", record):
                return None
            case [_]:
                return f"The DMARC record at _dmarc.{name} has no policy. Add “p=none;” to it."
            case _:
                return f"_dmarc.{name} has several DMARC records, so none counts. Keep one."
    return (
        f"{domain} has no DMARC record. Add the TXT record “v=DMARC1; p=none” at _dmarc.{domain}."
    )
