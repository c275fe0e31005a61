"""Coins, measures, price lists, haggling, hirelings and changes of arms."""
