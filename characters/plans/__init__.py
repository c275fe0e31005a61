"""Downtime: the plans that players make for their characters' days, and the reports of what came of them."""
