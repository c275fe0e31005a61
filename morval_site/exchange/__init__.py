"""Exports and imports: a campaign, an encounter, a set of types, and a player's copy."""
