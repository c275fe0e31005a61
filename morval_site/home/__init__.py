"""A campaign's home page, which draws on every app."""
