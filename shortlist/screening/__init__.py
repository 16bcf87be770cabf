"""The rules of the screen, as pure functions: no clock, no database, no network."""
