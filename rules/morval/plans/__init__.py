"""Morval Earth's downtime: work for the listed wages, crafting and learning spells."""
