"""Short messages to a team's chat, or to a webhook."""
