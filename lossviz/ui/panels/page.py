"""What every page has in common."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLayout

from lossviz.scene.scene import Scene
from lossviz.ui.state.panel import Panel


class Page(Panel):
    needs_curtain = False
    padding = 0.5, 0.45, 0.45
    # It shows another view state than before.
    followed = Signal()
    # The inner layouts that part one card from the next.
    gaps: Sequence[QLayout] = ()

    def as_opened(self, scene: Scene) -> Scene:
        """The scene with this page's part of it reset."""
        return scene

    def views(self) -> list[tuple[str, ...]]:
        """The panels that matter, a few at a time; first those that are showing now."""
        raise NotImplementedError

    def bring_up(self, panel: str) -> None:
        """Turn to the view that has this panel, where it is not always showing."""

    def take_file(self, path: Path) -> bool:
        """Says whether the page has a use of its own for a file of tables."""
        return False

    def save_lesson(self, asks_for_name: bool) -> bool:
        """Says whether the page has a lesson to save, in place of the scene."""
        return False

    def take_focus(self) -> None:
        self.setFocus()

    def turn(self, way: int) -> None:
        """What Page Down (1) and Page Up (−1) do."""

    def toggle_enlarged(self) -> None:
        """Let one panel fill the page, or bring the others back."""

    @property
    def has_enlarged(self) -> bool:
        return False

    def restyle(self) -> None:
        for layout in self.gaps:
            layout.setSpacing(self.theme.px(0.45))
