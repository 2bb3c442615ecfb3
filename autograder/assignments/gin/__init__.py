"""The Gin Rummy project: classes and composition."""
