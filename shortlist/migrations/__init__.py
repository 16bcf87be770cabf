"""The migrations of the schema that the engine and both sides share."""
