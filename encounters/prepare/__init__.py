"""Building an encounter, and arranging its figures before or during play."""
