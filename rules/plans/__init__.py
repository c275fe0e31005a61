"""Downtime, for any rule set: the queue of a character's plans, and the activities that every game has."""
