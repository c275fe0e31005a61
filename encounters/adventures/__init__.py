"""Adventures: their pages, their boards and their places."""
