"""Compares the evidence with the promises. It imports nothing of the product or the scenario."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta

LOST_FACT = "P1 lost facts"
DUPLICATE = "P2 duplicate mails"
HIDDEN_OUTCOME = "P2 mails whose outcome is misstated"
UNDECIDED_DECLINE = "P3 declines without a person"
UNNAMED_TOTAL = "P4 totals that do not match their rubric"
FALSE_QUOTE = "P5 scores or quotes that are not the CV's"
MODEL_SAW = "P5 identities shown to the model"
NOT_TOLD = "P6 applicants who did not hear in time"
LEAK = "P7 personal data in Temporal or a log"
STUCK = "stuck applications"
MISSING_EVENT = "missing events"
UNSTABLE_EVENT = "events whose id is not stable"
UNTRUE_EVENT = "events of what did not stand"
RULES = [
    *(LOST_FACT, DUPLICATE, HIDDEN_OUTCOME, UNDECIDED_DECLINE, UNNAMED_TOTAL),
    *(FALSE_QUOTE, MODEL_SAW, NOT_TOLD, LEAK, STUCK),
    *(MISSING_EVENT, UNSTABLE_EVENT, UNTRUE_EVENT),
]

# A campaign's promise is only seconds long, and nothing can be sent while a part is down. So
# lateness counts only while every part is up, less the time that a restart may take to catch up.
CATCHING_UP = timedelta(seconds=30)
ENDINGS = {"booked", "hired", "declined", "lapsed", "expired", "withdrawn"}
# A reminder and a confirmation each say all that the invite before them did.
_ANSWERS = {"invite", "reminder", "confirmation", "offer", "decline", "delay", "expiry"}
_LAST_WORD = {"declined": "decline", "expired": "expiry", "booked": "confirmation"}
_LEADS_TO = {
    "invite": {"booked", "lapsed"},
    "advance": {"booked", "lapsed"},
    "decline": {"declined"},
    "hire": {"hired"},
    "offer": {"hired", "withdrawn"},
}


@dataclass(frozen=True)
class Finding:
    rule: str
    about: str


def check(evidence):
    findings = [Finding(*found) for found in (*_leaks(evidence), *_all_mail(evidence))]
    findings += [Finding(*found) for found in _events(evidence)]
    inboxes = _inboxes(evidence)
    for person in evidence.applicants:
        shown = [evidence.applications[id] for id in person.ids if id in evidence.applications]
        if len(person.ids) != 1 or not shown:
            findings.append(Finding(LOST_FACT, f"{person.email} has {len(shown)} applications"))
            continue
        for rule in (_facts, _mail, _declines, _score, _hearing, _ending):
            found = rule(evidence, person, shown[0], inboxes[person.email])
            findings += [Finding(name, f"{shown[0]['id']} {what}") for name, what in found]
    return findings


def figures(evidence):
    shown = evidence.applications.values()
    taken = {_ledger_id(mail) for mail in evidence.mails}
    unknown = [mail for one in shown for mail in one["mails"] if mail["status"] == "unknown"]
    waits = [(_promised(one), _first_told(evidence, one)) for one in shown]
    late = [(promised, told) for promised, told in waits if told and told > promised]
    return {
        "endings": Counter(one["stage"] for one in shown),
        "verdicts accepted": sum(v.accepted for p in evidence.applicants for v in p.verdicts),
        "rubric versions": len(evidence.rubrics),
        "events": len(evidence.followed),
        "posts of them": len(evidence.posted),
        "mails received": len(evidence.mails),
        "mails by status": Counter(mail["status"] for one in shown for mail in one["mails"]),
        "unknown mails by cause": Counter(mail["problem"] for mail in unknown),
        "unknown mails that did arrive": sum(mail["id"] in taken for mail in unknown),
        "heard after the promised time": len(late),
        "most seconds late": max(((told - at).seconds for at, told in late), default=0),
        "most seconds late while every part was up": max(
            (_uptime(evidence, *wait).seconds for wait in late), default=0
        ),
        "bounces": sum(bool(person.bounced_at) for person in evidence.applicants),
        "replies": sum(bool(person.reply) for person in evidence.applicants),
        "offers": sum(person.offers for person in evidence.applicants),
        "second rounds": sum(_advances(one) for one in shown),
    }


def _facts(evidence, person, shown, inbox):
    stored = {verdict["note"]: verdict for verdict in shown["verdicts"]}
    for sent in person.verdicts:
        kept = stored.get(sent.note)
        if sent.accepted and (kept is None or kept["decision"] != sent.decision):
            yield LOST_FACT, f"lost the verdict {sent.note}"
        elif kept and sent.undo_accepted and not kept["undone_at"]:
            yield LOST_FACT, f"lost the undo of {sent.note}"
        elif kept and kept["undone_at"] and not sent.undo_sent:
            yield LOST_FACT, f"shows {sent.note} undone, which nobody asked for"
    standing = [verdict for verdict in shown["verdicts"] if not verdict["undone_at"]]
    if standing and shown["stage"] in ENDINGS - _LEADS_TO[standing[-1]["decision"]]:
        yield LOST_FACT, f"is {shown['stage']} after the verdict {standing[-1]['decision']}"
    booked_for = shown["booking"] and datetime.fromisoformat(shown["booking"]["start"])
    if booked_for != person.booked_for or (booked_for and shown["stage"] == "lapsed"):
        yield LOST_FACT, f"is {shown['stage']} for {booked_for}, but booked {person.booked_for}"
    answered = {one["id"]: one["status"] for one in shown["offers"] if one["answered_at"]}
    latest = {one["id"] for one in shown["offers"][-1:]}
    if len(shown["offers"]) != person.offers:
        yield LOST_FACT, f"was made {person.offers} offers, and shows {len(shown['offers'])}"
    elif answered != person.answers or answered.keys() != latest:
        yield LOST_FACT, "does not show the one answer, to the latest offer, that was taken"
    if person.reply and shown["replies"] != [person.reply]:
        yield LOST_FACT, f"replied once, and shows {len(shown['replies'])} replies"


def _mail(evidence, person, shown, inbox):
    """Only what never arrived is resent, so a second mail needs a booking or a round as cause."""
    due = defaultdict(lambda: 1, confirmation=person.times_booked)
    due["cancellation"], due["offer"] = person.times_cancelled, person.offers
    due["invite"] = 1 + _advances(shown)
    due["reminder"] = due["lapse"] = due["invite"] + person.times_cancelled
    for kind, count in Counter(mail.kind for mail in inbox).items():
        distinct = len({mail.message_id for mail in inbox if mail.kind == kind})
        for _ in range(count - min(distinct, due[kind])):
            yield DUPLICATE, f"got the {kind} {count} times"
    taken = {_ledger_id(mail) for mail in inbox}
    misaddressed = {_ledger_id(mail) for mail in evidence.mails if mail.to == person.bounced_at}
    statuses = {mail["id"]: mail["status"] for mail in shown["mails"]}
    for id in sorted((taken | statuses.keys()) - misaddressed):
        status = statuses.get(id)
        if status != "unknown" and (status == "sent") != (id in taken):
            yield HIDDEN_OUTCOME, f"shows mail {id} as {status}"
    if person.bounced_at and "bounced" not in {statuses.get(id) for id in misaddressed}:
        yield HIDDEN_OUTCOME, "shows no bounce"
    if not any(mail["kind"] == "receipt" for mail in shown["mails"]):
        yield HIDDEN_OUTCOME, "shows no receipt"


def _declines(evidence, person, shown, inbox):
    asked = {verdict.note for verdict in person.verdicts if verdict.decision == "decline"}
    given_at = [
        datetime.fromisoformat(verdict["at"])
        for verdict in shown["verdicts"]
        if verdict["note"] in asked and verdict["by"] == evidence.reviewer
        if not verdict["undone_at"]
    ]
    if shown["stage"] == "declined" and not given_at:
        yield UNDECIDED_DECLINE, "is declined"
    for mail in inbox:
        if mail.kind == "decline" and not any(at <= mail.at for at in given_at):
            yield UNDECIDED_DECLINE, "was sent a decline"


def _score(evidence, person, shown, inbox):
    if shown["total"] is None:
        if shown["route"] == "decline" and all(rule["passed"] for rule in shown["rules"]):
            yield UNDECIDED_DECLINE, "has a decline proposed with no score and no failed rule"
        return
    scores, total = shown["scores"], shown["total"]
    for score in scores:
        quoted = score["quote"] in person.cv if score["quote"] else score["score"] == 0
        if not quoted or score["score"] != person.levels.get(score["criterion"]):
            yield FALSE_QUOTE, f"has {score['score']} for {score['criterion']}"
    rubric = evidence.rubrics.get(shown["rubric_version"])
    if rubric is None or not shown["scorer"]:
        yield UNNAMED_TOTAL, "names no rubric version or no scorer"
        return
    keys = [criterion["key"] for criterion in rubric["criteria"]]
    route = ("decline", "review", "invite")[
        (total >= rubric["review_at"]) + (total >= rubric["invite_at"])
    ]
    is_whole = [s["criterion"] for s in scores] == keys and total == sum(s["score"] for s in scores)
    if not is_whole or shown["route"] != route or shown["out_of"] != 5 * len(keys):
        yield UNNAMED_TOTAL, f"does not match version {shown['rubric_version']}"
    is_behind = shown["rubric_version"] != max(evidence.rubrics)
    if shown["stage"] == "expired" and is_behind and "scoring_failed" not in shown["flags"]:
        yield UNNAMED_TOTAL, "is undecided, and missed a change of rubric"


def _hearing(evidence, person, shown, inbox):
    """What counts is what they got, whatever the ledger says."""
    got = {mail.kind for mail in inbox}
    owed = {_LAST_WORD.get(shown["stage"]), person.was_answered and "message"}
    if not (got & _ANSWERS and (told := _first_told(evidence, shown))):
        yield NOT_TOLD, "never heard"
    elif (late := _uptime(evidence, _promised(shown), told)) > CATCHING_UP:
        yield NOT_TOLD, f"heard {late} late while every part was up"
    for kind in filter(None, owed - got):
        yield NOT_TOLD, f"is {shown['stage']}, and never got the {kind}"


def _ending(evidence, person, shown, inbox):
    unsent = [mail for mail in shown["mails"] if mail["status"] in ("pending", "sending")]
    is_running = shown["workflow_id"] in evidence.still_running
    if shown["stage"] not in ENDINGS or unsent or shown["rescoring"] or is_running:
        yield STUCK, f"is at {shown['stage']} with {len(unsent)} unsent, running: {is_running}"
    elif person.gave_up:
        yield STUCK, f"ended at {shown['stage']} without doing what was asked of it"


def _all_mail(evidence):
    """What no one applicant's inbox shows: reviewers' mail, and `unknown` as a place to hide."""
    applicants = {person.email for person in evidence.applicants}
    others = Counter(mail.message_id for mail in evidence.mails if mail.to not in applicants)
    for message_id, count in others.items():
        if count > 1:
            yield DUPLICATE, f"a reviewer got {message_id} {count} times"
    taken = {_ledger_id(mail) for mail in evidence.mails}
    mails = [mail for shown in evidence.applications.values() for mail in shown["mails"]]
    lost = sum(mail["status"] == "unknown" and mail["id"] not in taken for mail in mails)
    if lost > evidence.most_lost:
        yield (
            HIDDEN_OUTCOME,
            f"{lost} unknown mails never came. Faults explain {evidence.most_lost}",
        )


def _leaks(evidence):
    people = evidence.applicants
    identities = {word for p in people for word in (p.name, p.email, p.bounced_at) if word}
    private = identities | {person.reply for person in people if person.reply}
    private |= {line for person in people for line in person.cv if " " in line}
    ids = {id for person in people for id in person.ids}
    if _first_of(identities | ids, evidence.model_requests.encode()):
        yield MODEL_SAW, "a request holds a name, an address or an id"
    for name, content in evidence.written.items():
        if found := _first_of(private, content):
            yield LEAK, f"{name} holds “{found}”"


def _events(evidence):
    ids, facts, told = defaultdict(set), defaultdict(set), defaultdict(Counter)
    for event in (*evidence.followed, *evidence.posted):
        fact = event["data"]["application_id"], event["type"], event["timestamp"]
        ids[fact].add(event["id"])
        facts[event["id"]].add(fact)
    yield from ((UNSTABLE_EVENT, f"{fact} has several") for fact in ids if len(ids[fact]) > 1)
    yield from ((UNSTABLE_EVENT, f"{id} names several") for id in facts if len(facts[id]) > 1)
    for who, got in {"reader": evidence.followed, "receiver": evidence.taken}.items():
        for id in facts.keys() - {event["id"] for event in got}:
            yield MISSING_EVENT, f"the {who} never got {id}"
    for id, type, _ in ids:
        told[id][type.removeprefix("application.")] += 1
    for id, shown in evidence.applications.items():
        yield from _events_of(shown, told[id])


def _events_of(shown, told):
    """What the application itself says must have been told, and the most that can have been."""
    standing = Counter(one["decision"] for one in shown["verdicts"] if not one["undone_at"])
    sent = {mail["kind"] for mail in shown["mails"] if mail["status"] == "sent"}
    due = {
        "received": True,
        "scored": shown["total"] is not None,
        "invited": "invite" in sent,
        "booked": "confirmation" in sent,
        "offered": "offer" in sent,
        "declined": "decline" in sent,
        "hired": shown["stage"] == "hired",
        "withdrawn": shown["stage"] == "withdrawn",
    }
    most = {
        "received": 1,
        "offered": standing["offer"],
        "declined": standing["decline"],
        "hired": standing["hire"] + standing["offer"],
    }
    yield from ((MISSING_EVENT, f"{shown['id']} {t}") for t in due if due[t] and not told[t])
    yield from ((UNTRUE_EVENT, f"{shown['id']} {t}") for t in most if told[t] > most[t])


def _first_of(texts, content):
    """Looks for each text's first few bytes first, since many texts share those."""
    by_start = defaultdict(list)
    for text in texts:
        by_start[text.encode()[:6]].append(text)
    for start, alike in by_start.items():
        if start in content and (
            found := re.search("|".join(map(re.escape, alike)).encode(), content)
        ):
            return found[0].decode()
    return None


def _promised(shown):
    return datetime.fromisoformat(shown["promised_at"])


def _first_told(evidence, shown):
    """An answer that bounced or is in doubt stops the clock too, since a person must then act."""
    answers = [mail for mail in shown["mails"] if mail["kind"] in _ANSWERS]
    ids = {mail["id"] for mail in answers}
    told = [mail.at for mail in evidence.mails if _ledger_id(mail) in ids]
    told += [datetime.fromisoformat(m["settled_at"]) for m in answers if m["status"] == "unknown"]
    return min(told, default=None)


def _uptime(evidence, start, end):
    """For how long, between two instants, every part was up."""
    up = timedelta()
    for down, back in [*sorted(evidence.downtimes), (end, end)]:
        up += max(min(down, end) - start, timedelta())
        start = max(start, back)
    return up


def _advances(shown):
    return sum(v["decision"] == "advance" and not v["undone_at"] for v in shown["verdicts"])


def _inboxes(evidence):
    inboxes = defaultdict(list)
    for mail in evidence.mails:
        inboxes[mail.to].append(mail)
    return inboxes


def _ledger_id(mail):
    return mail.message_id.strip("<>").partition("@")[0]
