"""Commands, and the one place where real parts are wired together."""

import gc

# At the default of 700, starting up spends much of its time collecting among new modules.
gc.set_threshold(20_000)
