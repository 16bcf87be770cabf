"""The activities that both sides use, and what every activity is built on."""
