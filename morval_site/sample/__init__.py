"""Sample campaigns."""
