"""Playtesting an adventure: its page, and the task that plays the runs."""
