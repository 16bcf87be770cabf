"""The one database that holds personal data: opening it, migrating it and backing it up."""
