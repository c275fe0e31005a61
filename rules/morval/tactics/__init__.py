"""How figures fight when nobody commands them. Every throw and its result is left to the rules proper."""
