"""What the benchmarks run on, and their stopwatch."""

import time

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
