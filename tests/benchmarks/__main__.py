"""Print how long the window and the API take, beside matplotlib in the same run.

Arguments keep only the cases whose names contain one of them.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication

from tests.benchmarks import api, files, launch, window

folder = tempfile.TemporaryDirectory()


class Baseline:
    """It stays open, since a machine's speed drifts too fast for one figure to serve a run."""

    def __init__(self):
        script, pipe = Path(__file__).with_name("baseline_matplotlib.py"), subprocess.PIPE
        self._process = subprocess.Popen([sys.executable, script], stdin=pipe, stdout=pipe)
        self.first = json.loads(self._process.stdout.readline())

    def blit(self):
        os.write(self._process.stdin.fileno(), b"\n")
        return float(self._process.stdout.readline())


def main():
    os.environ["LOSSVIZ_HOME"] = folder.name
    baseline = Baseline()
    print("matplotlib: usual {usual} ms, blit {blit} ms\n".format(**baseline.first))
    QApplication([]).setStyle("Fusion")
    print(f"{'case':<64}{'median ms':>10}{'p95 ms':>9}{'max ms':>9}{'blit ÷ median':>15}")
    before = baseline.blit()
    for name, measure in {
        **window.cases(),
        **api.cases(),
        **files.cases(),
        **launch.cases(),
    }.items():
        if sys.argv[1:] and not any(word in name for word in sys.argv[1:]):
            continue
        times, after = 1000 * np.array(measure()), baseline.blit()
        median, blit, before = statistics.median(times), (before + after) / 2, after
        ratio = f"{blit / median:.1f}" if name.startswith("window") else ""
        figures = f"{median:>10.1f}{np.percentile(times, 95):>9.1f}{times.max():>9.1f}"
        print(f"{name:<64}{figures}{ratio:>15}", flush=True)
    if sys.platform == "linux" and (not sys.argv[1:] or "memory" in sys.argv):
        subprocess.run([sys.executable, "-m", "tests.benchmarks.memory"], check=True)
        for case in (["tokens", "float32"], ["tokens", "float64"], ["pixels", "float32"]):
            subprocess.run([sys.executable, "-m", "tests.benchmarks.tensors", *case], check=True)


if __name__ == "__main__":
    main()
