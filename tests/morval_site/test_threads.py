import os
import subprocess
import sys

PROGRAM = "import morval_site, numpy, scipy.linalg, psutil; print(psutil.Process().num_threads())"
WITHOUT = "import psutil; print(psutil.Process().num_threads())"


def test_numpy_and_scipy_start_no_threads_in_our_processes():
    env = {name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")}
    ours, bare = (subprocess.check_output([sys.executable, "-c", each], env=env) for each in (PROGRAM, WITHOUT))

    assert ours == bare


def test_scipy_is_not_loaded_until_a_route_is_wanted():
    program = "import sys, django; django.setup(); import morval_site.urls; sys.exit('scipy' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
