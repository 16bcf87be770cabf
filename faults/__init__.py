"""The fault campaign: a whole role is played while parts are killed, and then checked."""
