"""Everything that changes the store. Pages, routes, commands and activities all call these.

An operation takes an open transaction and does no other I/O, so its caller sees where it commits.
"""
