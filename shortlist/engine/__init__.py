"""The parts that both sides run on. Nothing here knows of applicants, roles or postings."""
