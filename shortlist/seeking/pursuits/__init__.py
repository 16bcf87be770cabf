"""Takes one posting from a draft, through the user's approval, to one application."""
