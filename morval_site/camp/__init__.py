"""Camp: the page that a group opens between sessions, which draws on every app."""
