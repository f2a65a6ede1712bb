"""Settings of a whole process, for work on many small things."""

import gc
import os


def use_one_blas_thread() -> None:
    """Call before NumPy loads: on matrices this small, its other threads only spin."""
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(name, "1")


def collect_garbage_seldom() -> None:
    gc.set_threshold(100_000)  # batches and exports are many small objects and no cycles
