"""Commands, and the one place where real parts are wired together."""

import gc

# At the default of 700, starting up spends much of its time collecting among new modules. A run
# that leaves the worker's cache is freed only by a full collection, so those must stay frequent.
gc.set_threshold(20_000, 1, 2)
