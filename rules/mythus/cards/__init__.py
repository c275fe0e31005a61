"""Personas on paper: read, written, edited and shown."""
