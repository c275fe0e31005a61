"""A saved database and exports from each released version, which every later one must open."""
