"""The commands. Each reads its arguments, calls an operation or a server, and prints."""

import gc

# At the default of 700, starting up spends much of its time collecting among new modules.
gc.set_threshold(20_000)
