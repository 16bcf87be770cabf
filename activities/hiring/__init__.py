"""The recruiting screen's activities."""
