"""Which times a calendar makes busy."""

from datetime import UTC, datetime

import pytest

from shortlist.engine.failures import Failure
from shortlist.hiring.calendars.busy import busy_times
from tests.hiring.calendars.files import calendar, event
from tests.support.desk import MONDAY

TUESDAY_AT_TEN = ("DTSTART:20270105T100000Z", "DTEND:20270105T110000Z")


def busy(*parts, now=MONDAY):
    found = busy_times(calendar(*parts), "sam@example.com", now)
    return [
        f"{start:%m-%d %H:%M} {end:%m-%d %H:%M}{'Z' * bool(end.tzinfo)}" for start, end in found
    ]


def local(zone, start, end):
    return f"DTSTART;TZID={zone}:{start}00", f"DTEND;TZID={zone}:{end}00"


def test_a_series_from_years_ago_loses_its_cancelled_dates_and_follows_its_moved_ones():
    def occurrence(day, start, end, *more):
        which = f"RECURRENCE-ID;TZID=Europe/Berlin:{day}T100000"
        return event(which, *local("Europe/Berlin", start, end), *more, uid="weekly")

    series = event(
        *local("Europe/Berlin", "20200107T1000", "20200107T1030"),
        "RRULE:FREQ=WEEKLY;UNTIL=20270210T000000Z",
        "EXDATE;TZID=Europe/Berlin:20270112T100000",
        uid="weekly",
    )
    moved = occurrence("20270119", "20270120T1500", "20270120T1600")
    cancelled = occurrence("20270126", "20270126T1000", "20270126T1030", "STATUS:CANCELLED")
    brought_forward = occurrence("20270202", "20261201T1000", "20261201T1030")

    assert busy(series, moved, cancelled, brought_forward) == [
        "01-05 09:00 01-05 09:30Z",
        "01-20 14:00 01-20 15:00Z",
        "02-09 09:00 02-09 09:30Z",
    ]


def test_a_windows_zone_is_known_and_a_series_keeps_its_local_time_when_the_clocks_change():
    times = local("Pacific Standard Time", "20270309T0900", "20270309T1000")

    assert busy(event(*times, "RRULE:FREQ=WEEKLY;COUNT=2")) == [
        "03-09 17:00 03-09 18:00Z",
        "03-16 16:00 03-16 17:00Z",
    ]


def test_two_calendars_may_give_one_name_to_different_zones():
    def in_zone(offset):
        rule = f"DTSTART:16010101T000000\r\nTZOFFSETFROM:{offset}\r\nTZOFFSETTO:{offset}"
        zone = f"TZID:Customized Time Zone\r\nBEGIN:STANDARD\r\n{rule}\r\nEND:STANDARD"
        times = local("Customized Time Zone", "20270105T1000", "20270105T1100")
        return busy(f"BEGIN:VTIMEZONE\r\n{zone}\r\nEND:VTIMEZONE", event(*times))

    assert in_zone("+0200") == ["01-05 08:00 01-05 09:00Z"]
    assert in_zone("-0500") == ["01-05 15:00 01-05 16:00Z"]


def test_an_all_day_event_takes_the_calendar_s_zone_if_it_has_one():
    away = event("DTSTART;VALUE=DATE:20261220", "DTEND;VALUE=DATE:20270107")
    one_day = event("DTSTART;VALUE=DATE:20270111")

    assert busy(away, one_day) == ["12-20 00:00 01-07 00:00", "01-11 00:00 01-12 00:00"]
    assert busy("X-WR-TIMEZONE:America/New_York", one_day) == ["01-11 05:00 01-12 05:00Z"]
    assert busy("X-WR-TIMEZONE:Nowhere", one_day) == ["01-11 00:00 01-12 00:00"]


@pytest.mark.parametrize(
    ("line", "is_busy"),
    [
        ("TRANSP:TRANSPARENT", False),
        ("X-MICROSOFT-CDO-BUSYSTATUS:FREE", False),
        ("STATUS:CANCELLED", False),
        ("ATTENDEE;PARTSTAT=DECLINED:mailto:Sam@exam\r\n ple.com", False),
        ("ATTENDEE;PARTSTAT=DECLINED:mailto:other@example.com", True),
        ("X-MICROSOFT-CDO-BUSYSTATUS:OOF", True),
        ("STATUS:TENTATIVE", True),
    ],
)
def test_free_cancelled_and_declined_events_leave_their_time_open(line, is_busy):
    assert busy(event(*TUESDAY_AT_TEN, line)) == ["01-05 10:00 01-05 11:00Z"] * is_busy


def test_what_is_over_or_damaged_is_left_out_and_what_overlaps_is_joined():
    over = event("DTSTART:20200105T100000Z", "DTEND:20200105T110000Z")
    damaged = (
        event("DTSTART:20200105T100000Z", "RRULE:FREQ=SOMETIMES"),
        event("DTSTART:soon"),
        event(),
    )
    long_begun = event("DTSTART:20261201T000000Z", "DURATION:P35DT10H30M")

    found = busy(over, *damaged, event(*TUESDAY_AT_TEN), over, long_begun, over)

    assert found == ["12-01 00:00 01-05 11:00Z"]


def test_a_file_is_read_with_a_byte_order_mark_bare_line_ends_or_another_encoding():
    clean = calendar(event(*TUESDAY_AT_TEN))
    expected = [(datetime(2027, 1, 5, 10, tzinfo=UTC), datetime(2027, 1, 5, 11, tzinfo=UTC))]

    for file in (b"\xef\xbb\xbf" + clean, clean.replace(b"\r", b""), clean.replace(b"is", b"\xe9")):
        assert busy_times(file, "", MONDAY) == expected


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (b"", "not an iCalendar file"),
        (b"<html>Sign in, Dentist</html>", "not an iCalendar file"),
        (calendar(event(*TUESDAY_AT_TEN), event(*TUESDAY_AT_TEN))[:-40], "damaged"),
        (calendar(event(*TUESDAY_AT_TEN, "RRULE:FREQ=SECONDLY")), "more than 24 times a day"),
        (calendar(event(*TUESDAY_AT_TEN, "RRULE:FREQ=HOURLY;BYMINUTE=0,1")), "more than 24 times"),
    ],
    ids=["empty", "a page", "cut short", "each second", "twice an hour"],
)
def test_what_is_no_whole_calendar_is_never_taken_for_a_free_one(file, cause):
    with pytest.raises(Failure, match=cause) as refusal:
        busy_times(file, "", MONDAY)
    assert "Dentist" not in refusal.value.reason


@pytest.mark.parametrize("end", ["DTEND;VALUE=DATE:20270105", "DTEND:20270105", "DURATION:P0D"])
def test_an_all_day_event_of_no_length_takes_its_day(end):
    day_off = ("DTSTART;VALUE=DATE:20270105", end)

    assert busy(event(*day_off)) == ["01-05 00:00 01-06 00:00"]
    assert busy(event(*day_off, "RRULE:FREQ=WEEKLY;COUNT=2"))[1:] == ["01-12 00:00 01-13 00:00"]


def test_a_moment_takes_no_time_unless_outlook_calls_it_all_day():
    midnight = local("Europe/Berlin", "20270105T0000", "20270105T0000")

    assert busy(event(*midnight)) == []
    assert busy(event(*midnight, "X-MICROSOFT-CDO-ALLDAYEVENT:TRUE")) == [
        "01-04 23:00 01-05 23:00Z"
    ]


@pytest.mark.parametrize(
    ("start", "until", "last"),
    [
        (";TZID=Europe/London:20270104T100000", "20270105", "01-05 10:00 01-05 11:00Z"),
        (";TZID=America/Los_Angeles:20270104T170000", "20270105", "01-06 01:00 01-06 02:00Z"),
        (";TZID=Pacific/Auckland:20270104T090000", "20270105", "01-04 20:00 01-04 21:00Z"),
        (";TZID=America/New_York:20270104T100000", "20270105T100000", "01-05 15:00 01-05 16:00Z"),
        (";TZID=Europe/London:20270104T100000", "20270105T095959Z", "01-04 10:00 01-04 11:00Z"),
        (":20270104T100000Z", "20270105", "01-05 10:00 01-05 11:00Z"),
        (":20270104T100000", "20270105", "01-05 10:00 01-05 11:00"),
        (";TZID=America/New_York:20270629T100000", "99991231", "06-29 14:00 06-29 15:00Z"),
    ],
)
def test_a_series_is_busy_on_its_last_day_and_no_later(start, until, last):
    series = event(f"DTSTART{start}", "DURATION:PT1H", f"RRULE:FREQ=DAILY;UNTIL={until}")

    assert busy(series, now=datetime(2027, 1, 1, tzinfo=UTC))[-1] == last


@pytest.mark.parametrize("until", ["20270105", "20270104T230000Z", "20270105T225959Z"])
def test_an_all_day_series_is_busy_on_its_last_day(until):
    series = event("DTSTART;VALUE=DATE:20270104", f"RRULE:FREQ=DAILY;UNTIL={until}")

    assert busy(series) == ["01-04 00:00 01-06 00:00"]


def test_a_free_busy_feed_gives_its_busy_periods():
    feed = (
        "BEGIN:VFREEBUSY",
        "FREEBUSY:20200105T100000Z/PT1H,20270105T100000Z/20270105T110000Z,20270106T100000Z/PT30M",
        "FREEBUSY;FBTYPE=BUSY-TENTATIVE:20270107T100000Z/PT1H",
        "FREEBUSY;FBTYPE=FREE:20270108T100000Z/PT1H",
        "END:VFREEBUSY",
    )

    assert busy(*feed, event("DTSTART:20270105T110000Z", "DURATION:PT1H")) == [
        "01-05 10:00 01-05 12:00Z",
        "01-06 10:00 01-06 10:30Z",
        "01-07 10:00 01-07 11:00Z",
    ]


def test_an_event_with_a_damaged_end_hides_no_other():
    damaged = event("DTSTART;VALUE=DATE:20270111", "DTEND:20270111T100000Z", "DURATION:PT1H")

    assert busy(damaged, event(*TUESDAY_AT_TEN))[0] == "01-05 10:00 01-05 11:00Z"


@pytest.mark.parametrize(
    "repeats",
    [
        "RRULE:FREQ=WEEKLY;COUNT=2;BYDAY=TU, WE",
        "RRULE:FREQ=DAILY;COUNT=2;X-EVOLUTION-ENDDATE=20270106T100000Z",
        "RRULE;X-EVOLUTION-ENDDATE=20270106T100000Z:FREQ=DAILY;COUNT=2",
        "RRULE:RSCALE=GREGORIAN;FREQ=DAILY;COUNT=2",
        "RRULE:FREQ=DAILY;COUNT=-1;UNTIL=20270106",
        "RRULE:FREQ=DAILY;COUNT=2\r\nEXDATE;VALUE=DATE:",
    ],
)
def test_a_series_is_busy_in_spite_of_its_programs_habits(repeats):
    found = busy(event(*TUESDAY_AT_TEN, repeats))

    assert found == ["01-05 10:00 01-05 11:00Z", "01-06 10:00 01-06 11:00Z"]


def test_events_that_share_a_uid_are_all_busy_unless_one_is_a_later_version():
    tuesday = event(*TUESDAY_AT_TEN, uid="shift")
    wednesday = ("DTSTART:20270106T100000Z", "DURATION:PT1H")

    assert len(busy(tuesday, event(*wednesday, uid="shift"))) == 2
    assert busy(tuesday, event(*wednesday, "SEQUENCE:1", uid="shift")) == [
        "01-06 10:00 01-06 11:00Z"
    ]
