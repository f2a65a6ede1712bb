"""Settings of a whole process, for work on many small things."""

import gc
import os


def use_one_blas_thread() -> None:
    """Keep NumPy to one thread, since more only spin on small matrices. Call it before loading."""
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(name, "1")


def collect_garbage_seldom() -> None:
    gc.set_threshold(100_000)  # batches and exports are many small objects and no cycles
