"""Hand-to-hand fighting."""
