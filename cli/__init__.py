"""Commands, and the one place where real parts are wired together."""
