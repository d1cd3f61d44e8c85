"""`show` on a language model's and a segmenter's tensors, each in a process of its own."""

import resource
import statistics
import sys
import time

import numpy as np

from tests.benchmarks.inputs import megabytes, seconds

# The logits' shape, and their class axis.
TENSORS = {"tokens": ((1, 1024, 50_257), 2), "pixels": ((8, 21, 512, 512), 1)}


def main():
    (shape, axis), random = TENSORS[sys.argv[1]], np.random.default_rng()
    logits = random.standard_normal(shape, sys.argv[2])
    labels = random.integers(shape[axis], size=np.delete(shape, axis))
    before, start = megabytes(), time.perf_counter()
    from PySide6.QtTest import QTest

    import lossviz
    from lossviz.ui.widgets.progressive_job import ProgressiveJob
    from tests.driver import Driver, Key

    app = Driver.of(lossviz.show("cross_entropy", logits, labels, block=False))
    QTest.qWaitForWindowExposed(app.window)
    app.settle()
    painted, edits = time.perf_counter() - start, []
    stalls = []
    while not all(job.is_done for job in app.window.findChildren(ProgressiveJob)):
        stalls.append(1000 * seconds(app.settle))
    diagnosed = time.perf_counter() - start
    app.trigger("explore")
    app["predictions"].setFocus()
    for number in range(20):
        app.type(str(number))
        edits.append(1000 * seconds(app.press, Key.Key_Return))
    app.idle(3000)  # for the recovery copy
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6 - before
    print(
        f"show, {shape} in {sys.argv[2]}: first paint {painted:.1f} s, "
        f"diagnosed at {diagnosed:.1f} s (longest stall {max(stalls):.0f} ms), "
        f"edit {statistics.median(edits):.0f} ms (slowest {max(edits):.0f}), {peak:.0f} MB more"
    )
    app.close()


if __name__ == "__main__":
    main()
