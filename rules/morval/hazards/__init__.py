"""Movement, obstacles, fire, water, falls, traps and drugs."""
