"""The Gin Rummy project, on classes."""
