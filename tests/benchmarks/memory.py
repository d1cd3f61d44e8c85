"""Memory and idle processor time, in a process of its own."""

import time

from PySide6.QtWidgets import QApplication

from tests.benchmarks.inputs import megabytes
from tests.benchmarks.window import example, large
from tests.driver import Driver


def main():
    QApplication([]).setStyle("Fusion")
    app = Driver(example("cross_entropy"), (1920, 1080))
    for page in ("compare", "train", "lessons", "explore"):
        app.trigger(page)
        app.rest()
    print(f"\nmemory, after every page on classroom tables: {megabytes():.0f} MB")
    app.idle(1000)
    before = time.process_time()
    app.idle(3000)
    print(f"processor time while idle for 3 s: {1000 * (time.process_time() - before):.1f} ms")

    app.document.load("", start := large((100_000, 10)).as_origin())
    model = app["predictions"].model()
    for edit in range(1000):
        model.setData(model.index(edit * 97, edit % 10), str(edit))
        app.settle()
    print(f"memory, after 1,000 edits of a million cells: {megabytes():.0f} MB")
    for _ in range(1000):
        app.document.undo()
    assert app.document.scene == start
    app.close()


if __name__ == "__main__":
    main()
