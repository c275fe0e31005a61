"""Several figures that are selected at once, and one action for them all."""
