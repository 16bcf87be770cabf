"""The search itself: what is stored, the steps of a sweep, and what she sees of them."""
