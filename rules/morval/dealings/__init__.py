"""Charm, coercion, weaknesses and skills."""
