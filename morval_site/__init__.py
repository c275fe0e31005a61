import os

# NumPy and SciPy would each start a thread for every core as they are imported, for matrices that we never multiply.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
