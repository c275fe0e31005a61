"""Merchants, deals, haggling and hirelings."""
