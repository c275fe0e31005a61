"""The notation in which the rulebook prints its cards."""
