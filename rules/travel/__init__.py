"""The rules of travel: the ways of a region, the means of going, routes, and where the party is."""
