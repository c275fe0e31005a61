"""An encounter retold from its log."""
