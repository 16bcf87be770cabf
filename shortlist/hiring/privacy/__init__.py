"""Erasing people, and exporting what is stored on them."""
