"""The workflows that both sides use, and what every run is built on."""
