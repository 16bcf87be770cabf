"""Nothing personal enters Temporal or a log, whatever fails."""

import pytest

from shortlist.engine import logs
from shortlist.hiring.scoring import screening
from tests.support import model, people
from tests.support.site import statuses

pytestmark = pytest.mark.long

MARKERS = {"name": "Zq7name", "email": "zq7address", "cv": "Zq7cv", "note": "Zq7note"}


def test_markers_reach_no_history_and_no_log_even_when_steps_fail(site, monkeypatch, capfd):
    logs.configure("debug")
    everything = " ".join(MARKERS.values())
    route, failed = screening.route, []

    def fail_once_quoting_everything(tx, id):
        if not failed:
            failed.append(id)
            raise RuntimeError(everything) from KeyError(everything)
        return route(tx, id)

    monkeypatch.setattr(screening, "route", fail_once_quoting_everything)
    site.model.script.extend([model.error(500, everything), model.message(everything)])
    site.mailbox.on_data = lambda mail: f"554 {everything}" if mail.kind == "decline" else None

    id = site.apply(
        name=f"Ada {MARKERS['name']}",
        email=f"{MARKERS['email']}@example.org",
        cv=people.cv(people.REVIEW, f"Worked at {MARKERS['cv']}"),
    )
    site.at(id, "review")
    site.post_application(name=everything, email=everything)
    site.api.get("/applications", params={"q": MARKERS["name"]})
    site.decide(id, "decline", note=MARKERS["note"])
    declined = site.at(id, "declined")

    assert failed and statuses(declined, "decline") == ["failed"]
    assert MARKERS["cv"] in str(site.model.requests)
    events = site.temporal.history(declined["workflow_id"]).events
    history = b"".join(event.SerializeToString() for event in events).lower()
    log = "".join(capfd.readouterr()).lower()
    assert id.encode() in history and b"runtimeerror" in history
    assert "runtimeerror" in log and "request." in log
    assert b"zq7" not in history
    assert "zq7" not in log
