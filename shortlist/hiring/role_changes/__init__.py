"""Creating and changing a role, with a preview first, and bringing it to an end."""
