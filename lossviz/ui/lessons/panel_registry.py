"""Every panel that a lesson or a slide can show, by the name that lesson files use."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from lossviz.scene.lesson import Lesson
from lossviz.text.errors import InputError
from lossviz.text.message import Message
from lossviz.ui.compare.loss_chart import ChartCard
from lossviz.ui.compare.models_panel import ModelsPanel
from lossviz.ui.diagnose.chart_card import CHART_TITLES, DiagnosisChart
from lossviz.ui.diagnose.findings_bar import FindingsBar
from lossviz.ui.diagnose.pixels_card import PixelsCard
from lossviz.ui.diagnose.rows_card import RowsCard
from lossviz.ui.diagnose.text_card import TextCard
from lossviz.ui.explore.curves_card import CurvesCard
from lossviz.ui.explore.landscape_card import LandscapeCard
from lossviz.ui.explore.picture_card import PictureCard
from lossviz.ui.explore.precision_bar import PrecisionBar
from lossviz.ui.explore.setup import SetupBar, ValueBar
from lossviz.ui.explore.working_steps import ChainRuleView, StepsView
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.train.landscapes import LandscapesCard
from lossviz.ui.train.learning_curves import CurveCard
from lossviz.ui.train.network_card import NetworkCard
from lossviz.ui.train.predictions_card import PredictionsCard
from lossviz.ui.train.race_bar import RaceBar
from lossviz.ui.train.run_controls import RunControls
from lossviz.ui.train.standings import Standings


class PanelKind(NamedTuple):
    title: Message
    # None for the parts of the tables' panel, which make one panel together.
    make: Callable[[ViewState, Theme], Panel] | None = None
    # A bar across the top; the others share the room below.
    is_bar: bool = False
    # It has no card of its own. Such a panel is wide, so the tables may go above it.
    needs_frame: bool = False


PANELS = {
    "value": PanelKind(Message("Formula and loss"), ValueBar, is_bar=True),
    "setup": PanelKind(Message("Selectors"), SetupBar, is_bar=True),
    "tables": PanelKind(Message("Tables")),
    "gradient": PanelKind(Message("Gradient")),
    "options": PanelKind(Message("Options")),
    "picture": PanelKind(Message("Picture"), PictureCard),
    "landscape": PanelKind(Message("Landscape"), LandscapeCard),
    "surface": PanelKind(Message("Surface"), partial(LandscapeCard, view="surface")),
    "triangle": PanelKind(Message("Triangle"), partial(LandscapeCard, view="triangle")),
    "curves": PanelKind(Message("Curves"), CurvesCard),
    "bars": PanelKind(Message("Distributions"), partial(PictureCard, as_distributions=True)),
    "working": PanelKind(Message("Working"), partial(StepsView, magnifies=True), needs_frame=True),
    "precision": PanelKind(Message("Precision"), PrecisionBar, is_bar=True, needs_frame=True),
    "chain_rule": PanelKind(
        Message("Chain rule"), partial(ChainRuleView, magnifies=True), needs_frame=True
    ),
    "losses": PanelKind(Message("Losses"), ChartCard),
    "models": PanelKind(Message("Models"), ModelsPanel),
    "standings": PanelKind(Message("Results"), Standings, is_bar=True, needs_frame=True),
    "run": PanelKind(Message("Model and optimiser"), RunControls, is_bar=True),
    "fit": PanelKind(Message("What it predicts"), PredictionsCard),
    "network": PanelKind(Message("Network"), NetworkCard),
    "learning": PanelKind(Message("Learning curve"), CurveCard),
    "terrains": PanelKind(Message("Landscape of the parameters"), LandscapesCard),
    "playback": PanelKind(Message("Playback"), RaceBar, is_bar=True),
    "findings": PanelKind(Message("Findings"), FindingsBar, is_bar=True),
    "rows": PanelKind(Message("Rows"), RowsCard),
    **{
        name: PanelKind(title, partial(DiagnosisChart, name=name))
        for name, title in CHART_TITLES.items()
    },
    "text": PanelKind(Message("Text"), TextCard),
    "pixels": PanelKind(Message("Pixels"), PixelsCard),
}


def playable(lesson: Lesson) -> Lesson:
    """Raises `InputError` for a lesson that names a panel which this release lacks."""
    for name in (name for step in lesson.steps for name in step.panels if name not in PANELS):
        raise InputError(
            Message("This lesson shows a panel, “{name}”, that lossviz does not have.", name=name)
        )
    return lesson
