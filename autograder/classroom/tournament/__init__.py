"""Play every entry against every other, and rank them."""
