"""Mail that comes in: fetching it, taking it apart, and telling who or what wrote it."""
