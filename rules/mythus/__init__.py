"""Mythus, with the rules that the contributors to Dangerous Ideas #5 wrote for it."""
