import os

import pytest

from tests.benchmarks.inputs import heap_megabytes, megabytes
from tests.ui.monkey import Monkey

ACTIONS = int(os.environ.get("LOSSVIZ_ACTIONS", "300"))
SEEDS = [int(seed) for seed in os.environ.get("LOSSVIZ_SEEDS", "1 2 3").split()]


@pytest.mark.parametrize("seed", SEEDS)
def test_random_input_breaks_nothing(app, seed, tmp_path):
    """Any exception or Qt warning on the way fails it too."""
    monkey = Monkey(app, seed)
    if seed % 2:
        app.window.pages.prepare_pages()
        app.rest()
    for done in range(1, ACTIONS + 1):
        monkey.act()
        if not done % 5000:
            sizes = heap_megabytes(), megabytes(with_files=False), megabytes()
            print(done, "actions; MB of heap, own and with files:", *map(round, sizes), flush=True)
    monkey.finish(tmp_path / "end.lossviz")
