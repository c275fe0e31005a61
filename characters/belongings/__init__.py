"""Kits and purses."""
