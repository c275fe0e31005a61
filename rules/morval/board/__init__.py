"""Morval Earth on a board: what is measured, and what follows from it."""
