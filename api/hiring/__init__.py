"""The recruiting screen's routes and pages."""
