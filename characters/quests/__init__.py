"""Quests: journal pages with steps to tick and a reward."""
