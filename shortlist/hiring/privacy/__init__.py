"""Erasing people, and exporting what is held on them."""
