"""Put what went wrong into words for a beginner."""
