"""Forming, changing and disbanding parties."""
