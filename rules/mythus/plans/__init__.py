"""Mythus's downtime: work, training in Martial Arts, crafting and learning Castings."""
