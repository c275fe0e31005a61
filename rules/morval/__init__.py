"""Morval Earth, by J. L. Mumford (morvalearth.co.uk)."""
