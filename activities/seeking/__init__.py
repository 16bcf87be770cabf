"""The job search's steps."""
