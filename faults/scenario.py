"""What applicants, the reviewer and booking services do. It notes answers, and judges nothing."""

import json
import random
import re
import time
from datetime import UTC, datetime, timedelta

from faults.evidence import Applicant, Verdict
from faults.installation import PATIENCE
from tests.hiring.mailbox.mails import answer, report
from tests.support import people
from tests.support.site import ok, sign

_ROLE = "/api/v1/roles/developer"
_FIRST_SLOT = datetime(2099, 1, 5, 9, tzinfo=UTC)
_SECURITY = 3


class GaveUp(Exception):
    """An application never got where its story needed it. The checker will find it stuck."""


def put_role(installation, timing, change):
    """Returns the version and its rubric. Each change moves a threshold; one adds a criterion."""
    rubric = {"invite_at": 18 + change % 2 + change // 2 % 2 * 2}
    fields = people.role(timing, rubric, sixth=change >= 2, booking_url="https://cal.example/us")
    return ok(installation.ask("PUT", _ROLE, json=fields))["rubric_version"], fields["rubric"]


class Story:
    """One applicant's part. They read `mailbox`, and `write_back` delivers mail to Shortlist."""

    def __init__(self, installation, seed, number, mailbox, write_back):
        self._ask, self._number = installation.ask, number
        self._mailbox, self._write_back = mailbox, write_back
        self._random = random.Random(f"{seed}/{number}")
        self._total, self._goes_on = _PLOTS[(number + seed) % len(_PLOTS)]
        name, email = f"Zuleika Quarrington{number}", f"zuleika{number}@example.org"
        levels = [(self._total + 4 - place) // 5 for place in range(5)]
        self.applicant = Applicant(
            name,
            email,
            [name, email, *people.cv_lines(self._total, _SECURITY), f"Keeps {number} llamas"],
            dict(zip(people.CRITERIA, levels, strict=True), security=_SECURITY),
        )

    def play(self):
        person = self.applicant
        answers = people.ANSWERS | ({"years": 0} if self._random.random() < 0.05 else {})
        form = {"name": person.name, "email": person.email, "answers": json.dumps(answers)}
        files = {"cv": ("cv.txt", "\n".join(person.cv).encode())}
        for _ in range(self._random.choice([1, 1, 1, 2])):
            self._id = ok(self._ask("POST", f"{_ROLE}/applications", data=form, files=files))["id"]
            person.ids.add(self._id)
        self._path = f"/api/v1/applications/{self._id}"
        try:
            self._goes_on(self)
        except GaveUp:
            person.gave_up = True

    def hears_from_nobody(self):
        pass

    def is_declined(self):
        self._decide("decline")

    def is_declined_by_mistake(self):
        verdict = self._decide("decline")
        verdict.undo_sent = True
        verdict.undo_accepted = self._ask("POST", f"{self._path}/undo").status_code == 202
        if self._look()["stage"] not in ("declining", "declined"):
            self.books()

    def never_books(self):
        self._token()

    def books(self):
        self._deliver("booking", [self._booking(self._token())])
        self._has_booked(times=1, standing=self._slot(0))

    def is_hired(self):
        self.books()
        self._decide("hire")

    def accepts_a_second_offer(self):
        self.books()
        first = self._offer()
        second = self._offer()
        self._answer(first, "accepted")
        self._answer(second, "accepted")

    def declines_an_offer(self):
        self._answer(self._offer(), "declined")

    def books_twice(self):
        self.books()
        self._wait(lambda shown: shown["stage"] == "booked")
        self._decide("advance")
        booking = {"token": self._token(invites=2), "booking_id": f"{self._number}b"}
        self._deliver("booking", [booking | self._times(1, "start", "end")])
        self._has_booked(times=2, standing=self._slot(1))

    def mistypes_the_address(self):
        """The mail server takes the invite, and a bounce follows."""
        person = self.applicant
        self._token()
        # An invite that was lost on its way cannot bounce.
        if invites := self._mailbox.of(person.email, "invite"):
            self._write_back(report(invites[0]))
            self._wait(lambda shown: "bounced" in [mail["status"] for mail in shown["mails"]])
            person.bounced_at, person.email = person.email, f"right.{person.email}"
            ok(self._ask("POST", f"{self._path}/address", json={"email": person.email}))

    def replies(self):
        """The mailbox gets their reply twice. The reviewer reads it, and answers."""
        person = self.applicant
        self._token()
        if got := self._mailbox.of(person.email):
            person.reply = f"Can llama {self._number} come too?"
            self._write_back(*[answer(got[-1], person.reply)] * 2)
            self._wait(lambda shown: "unread_reply" in shown["flags"])
            for reply in ok(self._ask("GET", f"{self._path}/timeline"))["replies"]:
                ok(self._ask("POST", f"{self._path}/replies/{reply['id']}/read"))
            ok(self._ask("POST", f"{self._path}/messages", json={"message": "Yes."}))
            person.was_answered = True

    def books_and_cancels(self):
        booking = self._booking(self._token())
        self._deliver("booking", [booking, booking | {"cancelled": True}])
        self._has_booked(times=1, standing=None)
        self.applicant.times_cancelled = 1

    def books_and_moves(self):
        """At Cal.com, whose second event has no token."""
        first = {"uid": f"{self._number}a", "metadata": {"ref": self._token()}}
        moved = {"uid": f"{self._number}b", "rescheduleUid": first["uid"]}
        attendees = [{"name": self.applicant.name, "email": self.applicant.email}]
        events = [
            {
                "triggerEvent": trigger,
                "payload": own | {"attendees": attendees, **self._times(n, "startTime", "endTime")},
            }
            for n, (trigger, own) in enumerate(
                [("BOOKING_CREATED", first), ("BOOKING_RESCHEDULED", moved)]
            )
        ]
        self._deliver("calcom", events)
        self._has_booked(times=2, standing=self._slot(1))

    def _token(self, invites=1):
        """Has them invited, if their score did not. Reads the link even if the mail was lost."""
        if self._wait(lambda shown: shown["stage"] != "screening")["stage"] in _UNDECIDED:
            self._decide("invite")
        self._wait(lambda shown: sum(map(_is_an_invite_that_left, shown["mails"])) >= invites)
        mails = ok(self._ask("GET", f"{self._path}/timeline"))["mails"]
        *_, text = (mail["text"] for mail in mails if _is_an_invite_that_left(mail))
        return re.search(r"/book/(\S+)", text)[1]

    def _decide(self, decision):
        verdict = Verdict(decision, f"{self._number}/{len(self.applicant.verdicts)}")
        self.applicant.verdicts.append(verdict)
        for _ in range(20):
            shown = self._wait(lambda shown: shown["stage"] != "screening")
            # A try whose answer was lost may have been stored.
            if any(stored["note"] == verdict.note for stored in shown["verdicts"]):
                return verdict
            body = {"decision": decision, "revision": shown["revision"], "note": verdict.note}
            said = self._ask("POST", f"{self._path}/verdict", json=body)
            if said.status_code != 409:
                verdict.accepted = bool(ok(said))
                return verdict
        raise GaveUp

    def _offer(self):
        """Returns its id, once they have its mail. The reviewer resends one that was lost."""
        message = f"Offer {self.applicant.offers + 1} for llama keeper {self._number}"
        terms = {
            "message": message,
            "answer_by": (datetime.now(UTC) + timedelta(days=7)).isoformat(),
        }
        while True:
            shown = self._wait(lambda shown: shown["stage"] in _MAY_BE_OFFERED)
            # A try whose answer was lost may have been stored.
            if any(one["message"] == message for one in shown["offers"]):
                break
            body = terms | {"revision": shown["revision"]}
            if (said := self._ask("POST", f"{self._path}/offer", json=body)).status_code != 409:
                ok(said)
        self.applicant.offers += 1
        self._wait(lambda shown: shown["offers"][-1]["sent_at"])
        return self._wait(self._resend_the_offer_unless_it_came)["offers"][-1]["id"]

    def _resend_the_offer_unless_it_came(self, shown):
        *_, mail = (mail for mail in shown["mails"] if mail["kind"] == "offer")
        got = self._mailbox.of(self.applicant.email, "offer")
        has_come = any(mail["id"] in one.message["Message-ID"] for one in got)
        if mail["status"] == "unknown" and not has_come:
            self._ask("POST", f"/api/v1/mails/{mail['id']}/resend")
        return has_come

    def _answer(self, offer_id, answer):
        """On their own page, with a second tap."""
        mails = ok(self._ask("GET", f"{self._path}/timeline"))["mails"]
        page = re.search(r"/status/\S+", next(m["text"] for m in mails if m["kind"] == "offer"))[0]
        for _ in range(2):
            said = self._ask("POST", f"{page}/offer", data={"offer": offer_id, "answer": answer})
            if said.status_code == 303:
                self.applicant.answers[offer_id] = answer

    def _deliver(self, service, events):
        """Each once or twice, in any order."""
        sent = [event for event in events for _ in range(self._random.choice([1, 2]))]
        self._random.shuffle(sent)
        header = "X-Cal-Signature-256" if service == "calcom" else "X-Shortlist-Signature"
        for body in (json.dumps(event).encode() for event in sent):
            path = f"/webhooks/{service}"
            ok(self._ask("POST", path, content=body, headers={header: sign(body)}))

    def _has_booked(self, times, standing):
        self.applicant.times_booked, self.applicant.booked_for = times, standing

    def _booking(self, token):
        return {"token": token, "booking_id": str(self._number), **self._times(0, "start", "end")}

    def _times(self, place, start, end):
        at = self._slot(place)
        return {start: at.isoformat(), end: (at + timedelta(minutes=30)).isoformat()}

    def _slot(self, place):
        return _FIRST_SLOT + timedelta(hours=self._number, minutes=30 * place)

    def _look(self):
        return ok(self._ask("GET", self._path))

    def _wait(self, holds):
        give_up = time.monotonic() + PATIENCE
        while not holds(shown := self._look()):
            if time.monotonic() > give_up:
                raise GaveUp
            time.sleep(2)
        return shown


def _is_an_invite_that_left(mail):
    return mail["kind"] == "invite" and mail["status"] in ("sent", "unknown")


_UNDECIDED = ("review", "expired")
# A change of rubric can have a middling applicant invited, who then lets that lapse.
_MAY_BE_OFFERED = (*_UNDECIDED, "lapsed", "booked", "offered")
_PLOTS = [
    (23, Story.books),
    (5, Story.is_declined),
    (14, Story.hears_from_nobody),
    (24, Story.books_and_moves),
    (8, Story.is_declined),
    (15, Story.is_declined_by_mistake),
    (22, Story.never_books),
    (13, Story.is_declined),
    (25, Story.books_and_cancels),
    (16, Story.is_hired),
    (23, Story.books_twice),
    (24, Story.mistypes_the_address),
    (17, Story.replies),
    (23, Story.accepts_a_second_offer),
    (15, Story.declines_an_offer),
]
