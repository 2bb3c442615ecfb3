"""Read a class download into one entry per submission."""
