"""Every panel that a lesson or a slide can show, by the name that lesson files use."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from lossviz.analysis.slides.catalogue import SLIDE_PICTURES
from lossviz.scene.lesson import Lesson
from lossviz.text.errors import InputError
from lossviz.text.message import Message
from lossviz.ui.compare.loss_chart import ChartCard, ListedChart
from lossviz.ui.compare.models_panel import ModelsPanel
from lossviz.ui.diagnose.chart_card import CHART_TITLES, DiagnosisChart
from lossviz.ui.diagnose.findings_bar import FindingsBar
from lossviz.ui.diagnose.pixels_card import PixelsCard
from lossviz.ui.diagnose.rows_card import RowsCard
from lossviz.ui.diagnose.text_card import TextCard
from lossviz.ui.explore.code import CodePanel
from lossviz.ui.explore.curves_card import CurvesCard
from lossviz.ui.explore.landscape_card import LandscapeCard
from lossviz.ui.explore.picture_card import PictureCard
from lossviz.ui.explore.precision_bar import PrecisionBar
from lossviz.ui.explore.setup import SetupBar, ValueBar
from lossviz.ui.explore.working_steps import ChainRuleView, StepsView
from lossviz.ui.lessons.slide_picture_card import SlidePictureCard
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.train.landscapes import LandscapesCard
from lossviz.ui.train.learning_curves import CurveCard
from lossviz.ui.train.network_card import NetworkCard
from lossviz.ui.train.points_table import PointsTable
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
    # It enlarges its own type as far as its contents allow.
    magnifies: bool = False


def _working(title: Message, view: Callable[..., Panel]) -> PanelKind:
    return PanelKind(title, partial(view, magnifies=True), needs_frame=True, magnifies=True)


_EXPLORE = {
    "value": PanelKind(Message("Formula and loss"), ValueBar, is_bar=True, magnifies=True),
    "setup": PanelKind(Message("Selectors"), SetupBar, is_bar=True),
    "tables": PanelKind(Message("Tables"), magnifies=True),
    "gradient": PanelKind(Message("Gradient"), magnifies=True),
    "options": PanelKind(Message("Options"), magnifies=True),
    "picture": PanelKind(Message("Picture"), PictureCard),
    "landscape": PanelKind(Message("Landscape"), LandscapeCard),
    "surface": PanelKind(Message("Surface"), partial(LandscapeCard, view="surface")),
    "triangle": PanelKind(Message("Triangle"), partial(LandscapeCard, view="triangle")),
    "curves": PanelKind(Message("Curves"), CurvesCard),
    "bars": PanelKind(Message("Distributions"), partial(PictureCard, as_distributions=True)),
    "working": _working(Message("Working"), StepsView),
    "precision": PanelKind(Message("Precision"), PrecisionBar, is_bar=True, needs_frame=True),
    "chain_rule": _working(Message("Chain rule"), ChainRuleView),
    "code": PanelKind(Message("Code"), CodePanel, needs_frame=True),
}
_SLIDES = {
    name: PanelKind(picture.title, partial(SlidePictureCard, name=name))
    for name, picture in SLIDE_PICTURES.items()
}
_COMPARE = {
    "losses": PanelKind(Message("Losses"), ChartCard),
    "loss_list": PanelKind(Message("Losses, with their list"), ListedChart),
    "loss_values": PanelKind(Message("Losses, without gradients"), partial(ChartCard, plots=(0,))),
    "loss_slopes": PanelKind(Message("The losses’ gradients"), partial(ChartCard, plots=(1,))),
    "models": PanelKind(Message("Models"), ModelsPanel, magnifies=True),
}
_TRAIN = {
    "run": PanelKind(Message("Model and optimiser"), RunControls, is_bar=True),
    "playback": PanelKind(Message("Playback"), RaceBar, is_bar=True),
    "standings": PanelKind(Message("Results"), Standings, is_bar=True, needs_frame=True),
    "points": PanelKind(Message("Points"), PointsTable),
    "fit": PanelKind(Message("What it predicts"), PredictionsCard),
    "network": PanelKind(Message("Network"), NetworkCard),
    "network_weights": PanelKind(
        Message("Network’s weights"), partial(NetworkCard, shows_gradients=False)
    ),
    "learning": PanelKind(Message("Learning curve"), CurveCard),
    "learning_loss": PanelKind(Message("Loss by step"), partial(CurveCard, measure="loss")),
    "learning_quality": PanelKind(
        Message("Accuracy or error by step"), partial(CurveCard, measure="quality")
    ),
    "terrains": PanelKind(Message("Landscape of the parameters"), LandscapesCard),
    "terrain_surface": PanelKind(
        Message("Surface of the parameters"), partial(LandscapesCard, view="surface")
    ),
    "random_plane": PanelKind(Message("Random plane"), partial(LandscapesCard, is_random=True)),
    "random_surface": PanelKind(
        Message("Surface of a random plane"),
        partial(LandscapesCard, view="surface", is_random=True),
    ),
}
_DIAGNOSE = {
    "findings": PanelKind(Message("Findings"), FindingsBar, is_bar=True),
    "rows": PanelKind(Message("Rows"), RowsCard),
    **{
        name: PanelKind(title, partial(DiagnosisChart, name=name))
        for name, title in CHART_TITLES.items()
    },
    "text": PanelKind(Message("Text"), TextCard),
    "pixels": PanelKind(Message("Pixels"), PixelsCard),
}
PANEL_GROUPS = {
    Message("Explore"): _EXPLORE,
    Message("Pictures for slides"): _SLIDES,
    Message("Compare"): _COMPARE,
    Message("Train"): _TRAIN,
    Message("Diagnose"): _DIAGNOSE,
}
PANELS = {name: kind for group in PANEL_GROUPS.values() for name, kind in group.items()}


def is_plot(name: str) -> bool:
    kind = PANELS[name]
    return kind.make not in (None, PointsTable) and not (kind.is_bar or kind.needs_frame)


def page_of(panels: Sequence[str]) -> str:
    """The page that has all the controls for these panels."""
    if any("model" in name for name in panels):
        return "compare"
    pages = {"train": [*_TRAIN, "backpropagation"], "compare": _COMPARE, "diagnose": _DIAGNOSE}
    return next((page for page, own in pages.items() if set(own) & set(panels)), "explore")


def playable(lesson: Lesson) -> Lesson:
    """Raises `InputError` for a lesson that names a panel which this release lacks."""
    for name in (name for step in lesson.steps for name in step.panels if name not in PANELS):
        raise InputError(
            Message("This lesson shows a panel, “{name}”, that lossviz does not have.", name=name)
        )
    return lesson
