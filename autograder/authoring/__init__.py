"""Make and keep assignments: drafts, templates, goldens and zips. No zip carries this folder."""
