"""When hosts are busy, from the private iCalendar address of each."""
