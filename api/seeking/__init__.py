"""The job search's pages."""
