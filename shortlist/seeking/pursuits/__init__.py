"""A pursuit takes one posting from a draft, through her approval, to one application."""
