"""What the Train page's panels share."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from lossviz.analysis.training.race import LETTERS
from lossviz.files.built_in.presets import training_of
from lossviz.scene.pages import Training
from lossviz.scene.scene import Scene
from lossviz.ui.state.document import Edit
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.train.run_titles import run_titles


def training_edit(change: Callable[[Training], Training]) -> Edit:
    def edit(scene: Scene) -> Scene:
        after = change(before := training_of(scene))
        return scene if after == before else scene.with_pages(training=after)

    return edit


def setting(**fields: Any) -> Edit:
    return training_edit(lambda training: replace(training, **fields))


class RacePanel(Panel):
    """A panel that also follows the race."""

    def __init__(self, state: ViewState, theme: Theme, look: str = "card", title: str = "") -> None:
        super().__init__(state, theme, look, title)
        self.race = state.race
        self.race.changed.connect(self.mark_stale)

    def run_names(self) -> list[str]:
        titles = self.state.named(run_titles(self.race.training.runs))
        if self.is_plain and len(titles) == 1:
            return titles
        return [f"{letter}  {title}" for letter, title in zip(LETTERS, titles, strict=False)]

    def catch_up(self) -> None:
        self.race.sync()
        super().catch_up()
