"""Print how long the window and the API take, beside matplotlib in the same run.

Arguments keep only the cases whose names contain one of them.
"""

import json
import statistics
import subprocess
import sys
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication

from tests.benchmarks import api, files, launch, window


def main():
    baseline = Path(__file__).with_name("baseline_matplotlib.py")
    matplotlib = json.loads(subprocess.check_output([sys.executable, baseline]))
    print(f"matplotlib: usual {matplotlib['usual']} ms, blit {matplotlib['blit']} ms\n")
    QApplication([]).setStyle("Fusion")
    print(f"{'case':<52}{'median ms':>10}{'p95 ms':>9}{'blit ÷ median':>15}")
    for name, measure in {
        **window.cases(),
        **api.cases(),
        **files.cases(),
        **launch.cases(),
    }.items():
        if sys.argv[1:] and not any(word in name for word in sys.argv[1:]):
            continue
        times = 1000 * np.array(measure())
        median = statistics.median(times)
        ratio = f"{matplotlib['blit'] / median:.1f}" if name.startswith("window") else ""
        print(f"{name:<52}{median:>10.1f}{np.percentile(times, 95):>9.1f}{ratio:>15}", flush=True)


if __name__ == "__main__":
    main()
