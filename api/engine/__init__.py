"""HTTP that both sides share: access, errors, health, and the frame of every page."""
