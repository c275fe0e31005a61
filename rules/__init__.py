"""The rules engine: pure functions of frozen state, a command, the house rules and a dice source.

It knows nothing of Django. Start with `engine/actions.py` and `engine/resolve.py`. `interface/ruleset.py` lists what a
game supplies, and `morval/` and `mythus/` are the two games.
"""

import os

# NumPy and SciPy would each start a thread for every core as they are imported, for matrices that we never multiply.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
