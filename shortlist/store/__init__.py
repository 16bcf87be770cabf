"""The one database that holds personal data."""
