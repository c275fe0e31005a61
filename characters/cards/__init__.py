"""Making, pasting and editing cards."""
