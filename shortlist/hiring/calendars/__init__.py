"""Reads each host's busy times from their private iCalendar address."""
