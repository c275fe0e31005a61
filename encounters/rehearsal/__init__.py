"""Rehearsing a prepared encounter: its jobs, the processes that do them, and the referee's page."""
