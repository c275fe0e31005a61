"""The passing of moves and hours."""
