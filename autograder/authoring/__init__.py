"""Make what is handed out: templates, goldens and the two zips. No zip carries this folder."""
