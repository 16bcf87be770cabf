"""Checks and stores what an owner enters on the Set-up page."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from email.headerregistry import Address as NamedAddress
from email.utils import parseaddr
from typing import Annotated, Literal, Self
from urllib.parse import quote, unquote, urlsplit

from pydantic import AfterValidator, BaseModel, Field, ValidationError
from sqlmodel import col, delete, select

from shortlist.engine import installation, signing
from shortlist.engine.errors import Conflict, Invalid, explain
from shortlist.engine.settings import Settings
from shortlist.engine.setup import providers, stored
from shortlist.engine.setup.tables import CheckResult, Grant, StoredSetting
from shortlist.engine.store.transaction import Tx
from shortlist.engine.text import Address, Line, Name, Title, checked, sendable

ServerSetting = Literal["smtp_url", "imap_url"]

_LONGEST_SECRET = 2_000
# With the other kind, one end waits for the other to speak first, and the server seems to be down.
_TLS_OF_PORT = dict.fromkeys((465, 993), "implicit") | dict.fromkeys((25, 143, 587), "starttls")
_TYPE_IT_AGAIN = "Type it. One that is stored is kept only for the same server and login."


@dataclass(frozen=True)
class Entry:
    """What one setting is to hold."""

    value: str = ""
    secret: str | None = None
    grant_id: str | None = None


def _host(typed: str) -> str:
    if not re.fullmatch(r"[\w.-]+|\[[0-9a-fA-F:]+]", typed):
        raise ValueError("Give only the server’s name, like mail.example.com.")
    return typed.lower()


def _plain(typed: str) -> str:
    if not typed.isascii():
        raise ValueError("A mail server’s login can have only plain Latin letters.")
    return typed


_Login = Annotated[Line, AfterValidator(_plain)]
_OwnAddress = Annotated[Address, AfterValidator(sendable)]


class Server(BaseModel):
    """A mail server as its form has it, but for the password."""

    host: Annotated[Line, AfterValidator(_host)]
    port: int = Field(ge=1, le=65_535)
    tls: Literal["starttls", "implicit"] = "starttls"
    user: _Login | None = None
    folder: Line | None = None

    @classmethod
    def at(cls, url: str) -> Self:
        parts = urlsplit(url)
        return cls(
            host=parts.netloc.rpartition("@")[2].rpartition(":")[0],
            port=parts.port or 0,
            tls="implicit" if parts.scheme.endswith("s") else "starttls",
            user=unquote(parts.username or "") or None,
            folder=unquote(parts.path[1:]) or None,
        )

    def url(self, name: ServerSetting) -> str:
        scheme = name.removesuffix("_url") + ("s" if self.tls == "implicit" else "")
        login = f"{quote(self.user, safe='')}@" if self.user else ""
        path = f"/{quote(self.folder, safe='')}" if self.folder else ""
        return f"{scheme}://{login}{self.host}:{self.port}{path}"


class Account(BaseModel):
    """An account at a known provider, and what it is to be used for. The rest stays as it is."""

    sender: str
    sends: bool
    reads: bool

    @property
    def address(self) -> str:
        return parseaddr(self.sender)[1]

    def servers(self, provider: providers.Provider, user: str) -> dict[ServerSetting, Server]:
        urls: dict[ServerSetting, str | None] = {
            "smtp_url": provider.smtp_url if self.sends else None,
            "imap_url": provider.imap_url if self.reads else None,
        }
        if not any(urls.values()):
            only_sends = "" if provider.imap_url else f" {provider.name} has no mailbox."
            raise Invalid({"sends": f"Tick what the account is for.{only_sends}"})
        login = {"user": user}
        return {name: Server.at(url).model_copy(update=login) for name, url in urls.items() if url}

    def store(self, tx: Tx, logins: Mapping[ServerSetting, Entry], based_on: str) -> None:
        entries = {str(name): login for name, login in logins.items()}
        if self.sends:
            entries["mail_from"] = Entry(self.sender)
        store(tx, entries, next(iter(logins)), based_on)


def use_anthropic(tx: Tx, key: str, model: str, *, based_on: str) -> None:
    secret = _key(key) or _kept(tx, "anthropic_api_key", "")
    if not secret:
        raise Invalid({"key": "Fill this in."})
    entries: dict[str, Entry | None] = dict.fromkeys(stored.MODEL)
    entries["anthropic_api_key"] = Entry(secret=secret)
    entries["model"] = _optional("claude", model)
    store(tx, entries, "anthropic_api_key", based_on)


def use_model_server(
    tx: Tx, url: str, key: str, model: str, provider: str, *, based_on: str
) -> None:
    """Many such servers want no key, so a new address with none simply has none."""
    url = _validated("model_url", checked(Line, "model_url", url), model="any").model_url or ""
    entries: dict[str, Entry | None] = dict.fromkeys(stored.MODEL)
    entries["model_url"] = Entry(url, _key(key, "model_key") or _kept(tx, "model_url", url))
    entries["model_provider"] = _optional("model_provider", provider)
    if "model" not in stored.fixed(tx):
        entries["model"] = Entry(checked(Name, "model", model))
    store(tx, entries, "model_url", based_on)


def use_provider(
    tx: Tx, key: str, account: Account, user: str, password: str, *, based_on: str
) -> None:
    provider = providers.KNOWN.get(key)
    if provider is None or provider.oauth:
        raise Invalid({"provider": "Choose one from the list."})
    user = checked(_Login, "user", provider.user or user.strip() or account.address)
    servers = account.servers(provider, user)
    logins = {name: _login(tx, name, server, password) for name, server in servers.items()}
    account.store(tx, logins, based_on)


def use_server(
    tx: Tx,
    name: ServerSetting,
    typed: Mapping[str, str],
    password: str,
    sender: Entry | None = None,
    *,
    based_on: str,
) -> None:
    try:
        server = Server.model_validate({key: text for key, text in typed.items() if text.strip()})
    except ValidationError as error:
        raise explain(error.errors()) from None
    if not server.user and (password or name == "imap_url"):
        raise Invalid({"user": "Fill this in."})
    if _TLS_OF_PORT.get(server.port, server.tls) != server.tls:
        raise Invalid({"tls": f"Port {server.port} takes the other kind of encryption."})
    _validated(name, server.model_copy(update={"user": None}).url(name).replace("//", "//a:b@", 1))
    entries = {name: _login(tx, name, server, password)} | ({"mail_from": sender} if sender else {})
    store(tx, entries, name, based_on)


def use_sender(tx: Tx, sender: Entry, *, based_on: str) -> None:
    store(tx, {"mail_from": sender}, "mail_from", based_on)


def remove(tx: Tx, part: str, *, based_on: str) -> None:
    names = {"model": stored.MODEL, "sending": ("smtp_url",), "mailbox": ("imap_url",)}.get(part)
    if names is None:
        raise Invalid({"part": "There is no such part."})
    store(tx, dict.fromkeys(names), names[0], based_on)
    if part != "model":
        # A sign-in that was begun and left still has the app's secret.
        tx.exec(delete(Grant).where(col(Grant.state_hash).is_not(None)))


def sender_of(name: str, address: str) -> Entry:
    user, _, domain = checked(_OwnAddress, "address", address.strip()).partition("@")
    shown = checked(Title, "sender_name", name) if name.strip() else ""
    if re.search("[<>]", shown):
        raise Invalid({"sender_name": "Give only a name, with no address."})
    return Entry(
        _validated("mail_from", str(NamedAddress(shown, user, domain)), "address").mail_from
    )


def store(tx: Tx, entries: Mapping[str, Entry | None], main: str, based_on: str | None) -> None:
    """Stores or removes these settings, but for any that the environment fixes.

    If it fixes `main`, the one that the form is about, the change is refused.
    """
    installation.lock(tx)
    fixed, found = require_free(tx, main), stored.rows(tx)
    changes = {
        name: entry
        for name, entry in entries.items()
        if name not in fixed and not _holds(tx, found.get(name), entry)
    }
    if not changes:
        return
    if based_on is not None:
        require_unchanged(tx, main, based_on)
    tx.exec(delete(StoredSetting).where(col(StoredSetting.name).in_(changes)))
    for name, entry in changes.items():
        if entry:
            sealed = entry.secret and signing.seal_login(tx.settings, entry.secret)
            tx.add(
                StoredSetting(
                    name=name, value=entry.value, sealed_secret=sealed, grant_id=entry.grant_id
                )
            )
    in_use = select(StoredSetting.grant_id).where(col(StoredSetting.grant_id).is_not(None))
    tx.exec(delete(Grant).where(col(Grant.state_hash).is_(None), col(Grant.id).not_in(in_use)))
    tx.exec(delete(CheckResult))


def require_free(tx: Tx, name: str) -> set[str]:
    """Returns the settings that are fixed."""
    if name in (fixed := stored.fixed(tx)):
        raise Conflict("The server’s environment sets this, so it can be changed only there.")
    return fixed


def require_unchanged(tx: Tx, name: str, based_on: str) -> None:
    part = stored.MODEL if name in stored.MODEL else stored.MAIL
    if based_on != stored.version(stored.rows(tx), part):
        raise Conflict("These settings were changed after you opened this page. Look again first.")


def typed_secret(field: str, typed: str) -> str:
    """Spaces around it come from copying. A mail server's login cannot carry other signs."""
    secret = typed.strip()
    if len(secret) > _LONGEST_SECRET or not (secret.isascii() and secret.isprintable()):
        raise Invalid({field: "It is too long, or has a sign that is not plain ASCII."})
    return secret


def _key(typed: str, field: str = "key") -> str:
    if " " in (key := typed_secret(field, typed)):
        raise Invalid({field: "It has a space, which no key has. Copy it again."})
    return key


def _optional(field: str, typed: str) -> Entry | None:
    return Entry(checked(Name, field, typed)) if typed.strip() else None


def _login(tx: Tx, name: ServerSetting, server: Server, password: str) -> Entry:
    url = server.url(name)
    if not server.user:
        return Entry(url)
    if secret := typed_secret("password", password) or _kept(tx, name, url):
        return Entry(url, secret)
    raise Invalid({"password": _TYPE_IT_AGAIN})


def _kept(tx: Tx, name: str, value: str) -> str | None:
    """The stored secret, but only for the address that it was given for."""
    row = tx.get(StoredSetting, name)
    if row is None or row.sealed_secret is None:
        return None
    # Another folder of the same mailbox is the same login. A model's path can be another service.
    parts = 2 if name == "imap_url" else None
    is_the_same = urlsplit(row.value)[:parts] == urlsplit(value)[:parts]
    return signing.unseal_login(tx.settings, row.sealed_secret) if is_the_same else None


def _holds(tx: Tx, row: StoredSetting | None, entry: Entry | None) -> bool:
    if row is None or entry is None:
        return row is None and entry is None
    secret = row.sealed_secret and (signing.unseal_login(tx.settings, row.sealed_secret) or "")
    return entry == Entry(row.value, secret, row.grant_id)


def _validated(name: str, value: str, field: str = "", **more: str) -> Settings:
    """By the rules of the environment's setting, so that nothing stored can stop a start."""
    try:
        return Settings.model_validate({name: value, **more})
    except ValidationError as error:
        if name in ("smtp_url", "imap_url"):
            raise Invalid({"host": "That is not the name of a server."}) from None
        raise Invalid({field or name: explain(error.errors()).fields[name]}) from None
