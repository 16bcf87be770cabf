"""The demo: a whole role on short timers, with invented applicants."""
