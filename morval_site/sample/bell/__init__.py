"""The Ferryman's Bell: an evening's adventure for Morval Earth, which needs no referee."""
