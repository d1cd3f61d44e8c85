"""The choice of float type for the working, and whether its softmax is the safe one."""

from dataclasses import replace
from typing import Any

from lossviz.losses.activations import SOFTMAX
from lossviz.losses.precision import DTYPES, FLOAT64
from lossviz.text.message import tr
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import Line, Segments, label, row, toggle


class PrecisionBar(Panel):
    needs_curtain = False
    padding = 0, 0, 0.6

    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme, title=tr("Precision"))
        tip = tr("Round each step of the working to this type. The plots stay float64.")
        self._dtypes = Segments("precision", tip)
        self._dtypes.chosen.connect(lambda dtype: self._change(dtype=dtype))
        self._subtracts = toggle(
            tr("Subtract the largest logit"),
            tr("Softmax stays the same, and exp can no longer overflow."),
            lambda is_on: self._change(subtracts_largest=is_on),
            "subtract_largest",
        )
        self._own = Line("caption", "own_dtype")
        self.setLayout(
            row(
                label(tr("Compute in"), tone="muted"), self._dtypes, self._subtracts, (self._own, 1)
            )
        )

    def refresh(self) -> None:
        scene = self.document.scene
        self._dtypes.offer({each: each for each in DTYPES}, scene.pages.working.dtype)
        has_softmax = scene.activation_function.per_row or scene.loss_type.built_in is SOFTMAX
        self._subtracts.setVisible(has_softmax)
        self._subtracts.setChecked(scene.pages.working.subtracts_largest)
        self._own.say(
            "" if scene.dtype == FLOAT64 else tr("Your tables came in {dtype}.", dtype=scene.dtype)
        )

    def _change(self, **changes: Any) -> None:
        self.document.edit(
            tr("Change the precision"),
            lambda scene: scene.with_pages(working=replace(scene.pages.working, **changes)),
        )
