"""Dice: where faces come from, and the exact odds of whatever is made of them."""
