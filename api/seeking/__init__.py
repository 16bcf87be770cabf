"""Serves the job search's pages."""
