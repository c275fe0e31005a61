"""Fights, one Critical Turn (CT) at a time."""
