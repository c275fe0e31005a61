"""The date in the game, and the date of the next session."""
