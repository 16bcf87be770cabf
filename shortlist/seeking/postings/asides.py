"""Finds where a posting asks its reader to quote a code word, or to apply by mail."""

import re

from shortlist.engine.text import mail_address

_SENTENCE_END = re.compile(r" (?=[A-Z])(?<=[.!?] )(?<!\b[A-Za-z]\. )(?<!\b[JSMD]r\. )")
_TRICK = re.compile(
    r"""
    \b(?:mention|include|quote|use|write|add|put|type|insert|say|start|begin)\b .{0,60}?
        \b(?:the\ (?:key\ ?)?(?:word|phrase)(?!\ (?:out|about|processor))
            |(?:code|secret|magic)[ -]?(?:word|phrase))\b
    | \b(?:code|secret|magic)[ -]?(?:word|phrase)(?:\ is\b|:)
    | \bto\ (?:show|prove|confirm)\ (?:us\ )?(?:that\ )?you(?:['’]ve|\ have)?\ (?:\w+\ )?read\b
    | \bif\ you(?:\ are|['’]re)\ an?\ (?:ai|llm|bot|(?:large\ )?language\ model)
        (?:\ (?:model|agent|assistant))?(?:[,:]|\ (?:reading|or|please|then)\b)
    | \b(?:ignore|disregard)\ (?:\w+\ ){0,3}(?:instructions|prompts?)\b
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")
_INVITATION = re.compile(
    r"\b(?:send|e-?mail|mail|submit)\b.{0,60}\b(?:cv|r[eé]sum[eé]|applications?)\b"
    r"|\b(?:apply|applications)(?: by e-?mail| via e-?mail)?(?: to| at|:| by e-?mailing) ?$"
    r"|\bto apply\b.{0,20}\b(?:send|e-?mail|write)\b",
    re.IGNORECASE,
)
_OTHER_BUSINESS = re.compile(
    r"accommodat|adjustment|disabilit|assistance|privacy|personal data|fraud|scam|question|agenc"
    r"|withdraw|\b(?:not|never|don['’]t)\b",
    re.IGNORECASE,
)


def sentences(text: str) -> list[str]:
    return [sentence for line in text.splitlines() for sentence in _SENTENCE_END.split(line)]


def asks_for_a_code_word(sentence: str) -> bool:
    """Whether it tests that a person is reading, or gives an order to a model."""
    return _TRICK.search(sentence) is not None


def invited_address(text: str) -> str | None:
    """The address at which the text asks for applications. Most that it gives are for others."""
    if "@" not in text:
        return None
    for sentence in sentences("\n".join(line for line in text.splitlines() if "@" in line)):
        found = _ADDRESS.search(sentence)
        if not found or _OTHER_BUSINESS.search(sentence):
            continue
        if _INVITATION.search(sentence[: found.start()]):
            return checked_address(found[0])
    return None


def checked_address(address: str) -> str | None:
    try:
        return mail_address(address)
    except ValueError:
        return None
