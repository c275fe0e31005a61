"""Notices by push and mail, and the outbox in which they wait."""
