"""What the benchmarks run on, and their stopwatch."""

import ctypes
import os
import time
from pathlib import Path

import numpy as np

SHAPES = [(10, 10), (100_000, 10), (1_000, 1_000), (32, 30_522), (1_000_000, 10)]


def classifier(rows, columns):
    """Unseeded, so that nothing can be tuned to it."""
    random = np.random.default_rng()
    return random.normal(size=(rows, columns)), random.integers(columns, size=rows)


def seconds(action, *arguments, **options):
    start = time.perf_counter()
    action(*arguments, **options)
    return time.perf_counter() - start


def megabytes(with_files=True):
    """The memory that this process holds, on Linux. A font's file counts once for each size."""
    resident, files = map(int, Path("/proc/self/statm").read_text().split()[1:3])
    return (resident - files * (not with_files)) * os.sysconf("SC_PAGE_SIZE") / 1e6


class _HeapInfo(ctypes.Structure):
    _fields_ = [("sizes", ctypes.c_size_t * 10)]


def heap_megabytes():
    """What is in use of glibc's heap, without the free gaps that the process also holds."""
    info = ctypes.CDLL(None).mallinfo2
    info.restype = _HeapInfo
    sizes = info().sizes
    return (sizes[4] + sizes[7]) / 1e6  # in mapped blocks, and in the arenas
