"""Reading a spreadsheet of applicants, as people really save one."""
