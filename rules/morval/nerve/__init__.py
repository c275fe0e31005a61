"""Morale and terror."""
