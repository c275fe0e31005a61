"""Commands for preparing at a terminal: `morval cards` and `morval odds`. They need no database or server."""
