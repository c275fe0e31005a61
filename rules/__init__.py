"""The rules engine: pure functions of frozen state, a command, the house rules and a dice source.

It knows nothing of Django. Start with `engine/actions.py` and `engine/resolve.py`. `interface/ruleset.py` lists what a
game supplies, and `morval/` and `mythus/` are the two games.
"""
