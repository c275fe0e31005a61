"""Figures that play themselves, in any rule set: their orders, what they notice, and how they get about."""
