"""Step 5: views of a record, for the terminal, Gradescope, spreadsheets and browsers."""
