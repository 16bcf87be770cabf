"""`shortlist seek demo`: both sides of one hire, in a throwaway folder."""
