"""Work on many submissions at once. No zip carries this folder."""
