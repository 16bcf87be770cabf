"""Opens and migrates the one database that holds personal data."""
