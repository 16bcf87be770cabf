"""Real servers for tests to run on, and the two stand-ins."""
