"""An encounter's board: laying it out, moving on it, and showing each viewer their part of it."""
