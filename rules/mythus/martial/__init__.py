"""Martial arts outside a fight: what can be known, and how it is learnt."""
