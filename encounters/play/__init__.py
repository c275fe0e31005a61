"""Playing an encounter."""
