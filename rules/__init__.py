"""The rules engine: pure functions of frozen state, a command, the house rules and a dice source."""
