"""The campaign's checker: each promise, broken on purpose, is noticed."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from faults import checker
from faults.evidence import Applicant, Evidence, Mail, Verdict

NOON = datetime(2027, 1, 4, 12, tzinfo=UTC)
EMAIL = "sam@example.org"


def event(type, id=None):
    data = {"application_id": "a1b2c3"}
    return {"id": id or type, "type": f"application.{type}", "timestamp": "noon", "data": data}


def everywhere(evidence):
    return evidence.followed, evidence.posted, evidence.taken


def a_decline_that_went_well():
    mails = {"m1": "receipt", "m2": "decline"}
    given = {"decision": "decline", "note": "0/0", "by": "Rita", "undone_at": None}
    shown = {
        "id": "a1b2c3",
        "email": EMAIL,
        "workflow_id": "w",
        "stage": "declined",
        "flags": [],
        "route": "decline",
        "rules": [{"passed": True}],
        "booking": None,
        "rescoring": False,
        "total": 2,
        "out_of": 5,
        "rubric_version": 1,
        "scorer": "a model",
        "scores": [{"criterion": "python", "score": 2, "quote": "Wrote some Python"}],
        "verdicts": [given | {"at": (NOON - timedelta(minutes=15)).isoformat()}],
        "mails": [
            {"id": id, "kind": kind, "status": "sent", "settled_at": NOON.isoformat()}
            for id, kind in mails.items()
        ],
        "promised_at": NOON.isoformat(),
        "replies": [],
        "offers": [],
    }
    person = Applicant("Sam Same", EMAIL, ["Wrote some Python"], {"python": 2}, {"a1b2c3"})
    person.verdicts.append(Verdict("decline", "0/0", accepted=True))
    return Evidence(
        reviewer="Rita",
        applicants=[person],
        mails=[Mail(EMAIL, kind, f"<{id}@example.com>", NOON) for id, kind in mails.items()],
        rubrics={1: {"invite_at": 4, "review_at": 3, "criteria": [{"key": "python"}]}},
        applications={"a1b2c3": shown},
        still_running=set(),
        model_requests="[1] Wrote some Python",
        written={"worker.log": b"a1b2c3 declined"},
        **{
            where: [event(type) for type in ("received", "scored", "declined")]
            for where in ("followed", "posted", "taken")
        },
    )


def sent_at(evidence, minutes):
    evidence.mails[1] = replace(evidence.mails[1], at=NOON + timedelta(minutes=minutes))


def down(evidence, *spans):
    evidence.downtimes = [tuple(NOON + timedelta(minutes=at) for at in span) for span in spans]


def resent_under_a_new_key(evidence, shown):
    evidence.mails.append(replace(evidence.mails[1], message_id="<m3@example.com>"))
    shown["mails"].append(shown["mails"][1] | {"id": "m3"})


def left_behind_by_a_new_rubric(evidence, shown):
    evidence.rubrics[2] = evidence.rubrics[1]
    shown["stage"] = "expired"


# Each gets the evidence, the applicant and what the API showed.
BREAKS = {
    checker.LOST_FACT: [
        lambda e, person, shown: e.applications.clear(),
        lambda e, person, shown: person.ids.add("a second id"),
        lambda e, person, shown: person.verdicts.append(Verdict("hire", "0/1", accepted=True)),
        lambda e, person, shown: setattr(person.verdicts[0], "undo_accepted", True),
        lambda e, person, shown: shown["verdicts"][0].update(undone_at=NOON.isoformat()),
        lambda e, person, shown: setattr(person, "booked_for", NOON),
        lambda e, person, shown: shown.update(booking={"start": NOON.isoformat()}),
        lambda e, person, shown: shown.update(stage="expired"),
        lambda e, person, shown: setattr(person, "reply", "Why?"),
        lambda e, person, shown: setattr(person, "offers", 1),
        lambda e, person, shown: person.answers.update(o1="accepted"),
        lambda e, p, shown: (setattr(p, "reply", "Why?"), shown.update(replies=["Why?"] * 2)),
    ],
    checker.DUPLICATE: [
        lambda e, person, shown: e.mails.append(e.mails[0]),
        lambda e, person, shown: resent_under_a_new_key(e, shown),
        lambda e, person, shown: e.mails.extend([replace(e.mails[0], to="rita@example.com")] * 2),
    ],
    checker.HIDDEN_OUTCOME: [
        lambda e, person, shown: e.mails.pop(0),
        lambda e, person, shown: shown["mails"][0].update(status="failed"),
        lambda e, person, shown: shown["mails"].pop(1),
        lambda e, person, shown: setattr(person, "bounced_at", "sma@example.org"),
        lambda e, person, shown: (e.mails.pop(0), shown["mails"].pop(0)),
        lambda e, person, shown: (e.mails.pop(0), shown["mails"][0].update(status="unknown")),
    ],
    checker.UNDECIDED_DECLINE: [
        lambda e, person, shown: person.verdicts.clear(),
        lambda e, person, shown: shown["verdicts"][0].update(by="The system"),
        lambda e, person, shown: sent_at(e, -20),
        lambda e, person, shown: shown.update(total=None),
    ],
    checker.UNNAMED_TOTAL: [
        lambda e, person, shown: shown.update(rubric_version=None),
        lambda e, person, shown: shown.update(scorer=None),
        lambda e, person, shown: shown.update(total=1),
        lambda e, person, shown: shown.update(route="review"),
        lambda e, person, shown: e.rubrics[1]["criteria"].append({"key": "security"}),
        lambda e, person, shown: left_behind_by_a_new_rubric(e, shown),
    ],
    checker.FALSE_QUOTE: [
        lambda e, person, shown: shown["scores"][0].update(quote="Wrote a lot of Python"),
        lambda e, person, shown: shown["scores"][0].update(quote=""),
        lambda e, person, shown: person.levels.update(python=5),
    ],
    checker.MODEL_SAW: [
        lambda e, person, shown: setattr(e, "model_requests", "[1] Sam Same"),
        lambda e, person, shown: setattr(e, "model_requests", "Score a1b2c3."),
    ],
    checker.NOT_TOLD: [
        lambda e, person, shown: sent_at(e, 1),
        lambda e, person, shown: (sent_at(e, 3), down(e, (-5, 1), (0, 2))),
        lambda e, person, shown: (e.mails.pop(), shown["mails"][1].update(status="unknown")),
        lambda e, person, shown: setattr(person, "was_answered", True),
        lambda e, person, shown: (e.mails.pop(), shown["mails"].pop()),
    ],
    checker.LEAK: [
        lambda e, person, shown: e.written.update(log=b"550 <sam@example.org>"),
        lambda e, person, shown: e.written.update(history=b"\x12Wrote some Python\0"),
    ],
    checker.STUCK: [
        lambda e, person, shown: shown.update(stage="declining"),
        lambda e, person, shown: shown.update(rescoring=True),
        lambda e, person, shown: shown["mails"][0].update(status="sending"),
        lambda e, person, shown: e.still_running.add("w"),
        lambda e, person, shown: setattr(person, "gave_up", True),
    ],
    checker.MISSING_EVENT: [
        lambda e, person, shown: e.followed.pop(1),
        lambda e, person, shown: (e.posted.pop(1), e.taken.pop(1)),
        lambda e, person, shown: e.taken.pop(),
        lambda e, person, shown: [events.pop() for events in everywhere(e)],
    ],
    checker.UNSTABLE_EVENT: [
        lambda e, person, shown: e.posted.append(event("scored", "another")),
        lambda e, person, shown: e.posted.append(event("booked", "scored")),
    ],
    checker.UNTRUE_EVENT: [
        lambda e, person, shown: [events.append(event("hired")) for events in everywhere(e)],
        lambda e, person, shown: shown["verdicts"][0].update(undone_at=NOON.isoformat()),
    ],
}


def test_a_run_that_kept_every_promise_has_no_findings():
    assert checker.check(a_decline_that_went_well()) == []


def test_mail_that_is_shown_as_unknown_breaks_no_promise_if_it_arrived_or_a_fault_lost_it():
    evidence = a_decline_that_went_well()
    for mail in evidence.applications["a1b2c3"]["mails"]:
        mail["status"] = "unknown"
    evidence.mails.pop(0)
    evidence.most_lost = 1

    assert checker.check(evidence) == []


def test_lateness_while_a_part_was_down_breaks_no_promise():
    evidence = a_decline_that_went_well()
    sent_at(evidence, 3)
    down(evidence, (1, 2.8), (-5, 1.5), (9, 10))

    assert checker.check(evidence) == []


@pytest.mark.parametrize("rule", checker.RULES)
def test_each_way_of_breaking_a_promise_is_found(rule):
    for number, spoil in enumerate(BREAKS[rule]):
        evidence = a_decline_that_went_well()
        spoil(evidence, evidence.applicants[0], evidence.applications["a1b2c3"])

        assert rule in {finding.rule for finding in checker.check(evidence)}, number
