"""iCalendar files in the forms that Google, Outlook and iCloud write."""

import itertools

_NUMBERS = itertools.count()


def event(*lines, uid=None):
    own = [f"UID:{uid or next(_NUMBERS)}", "SUMMARY:Dentist", *lines]
    return "\r\n".join(["BEGIN:VEVENT", *own, "END:VEVENT"])


def between(start, end, *lines, **more):
    return event(f"DTSTART:{start:%Y%m%dT%H%M%SZ}", f"DTEND:{end:%Y%m%dT%H%M%SZ}", *lines, **more)


def calendar(*parts):
    return "\r\n".join(["BEGIN:VCALENDAR", "VERSION:2.0", *parts, "END:VCALENDAR", ""]).encode()
