"""Commands for preparing at a terminal: `morval cards`, `odds` and `map`. They need no database or server."""
