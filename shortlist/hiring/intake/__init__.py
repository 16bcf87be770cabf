"""Taking applications in, from the form or a spreadsheet, and correcting them."""
