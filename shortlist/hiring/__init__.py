"""The recruiting screen. Each folder is one feature, with its rules, changes and views."""
