"""The picture of what the loss is about, with everything in it to drag."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QSizePolicy, QWidget

from lossviz.analysis.evaluation.column_order import is_wide
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.pictures.figures import figure_of
from lossviz.analysis.pictures.frames import Frames
from lossviz.analysis.pictures.marks import Figure, Handle, Mover, Tiles, grid_columns
from lossviz.analysis.pictures.pixels import images_of
from lossviz.analysis.pictures.subject import Subject
from lossviz.losses.kinds import PREDICTIONS
from lossviz.losses.numerics import quietly
from lossviz.scene.scene import Scene
from lossviz.text.labels import Cell
from lossviz.text.message import tr
from lossviz.ui.panels.pixel_map import PixelMap
from lossviz.ui.plots.picture_pane import BLANK_PANE, PicturePane
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import Line, column, label, row
from lossviz.ui.widgets.grid import fitted
from lossviz.ui.widgets.turners import Turners


class PictureCard(Panel):
    padding = 0.7, 0.45, 0
    refreshes_on_resize = True

    def __init__(self, state: ViewState, theme: Theme, as_distributions: bool = False) -> None:
        super().__init__(state, theme, "card", title=tr("Picture"))
        self.as_distributions = as_distributions
        self._title = Line("title")
        self._key, self._note = Line("caption"), Line("caption", "picture_note")
        self._shown = label(tone="muted", name="picture_rows")
        self._shown.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._turners = Turners("picture", self._shown, self._turn)
        self._heading = row((self._title, 1), *self._turners.widgets)
        self._remark = label(look="caption", tone="muted", name="picture_remark")
        foot = row((self._key, 1), self._remark)
        self._grid = QGridLayout()
        self._grid.setSpacing(0)
        self._gridded_for = LastSeen[tuple[int, int]]()
        self._pixels: PixelMap | None = None
        self._parts = column((column(self._heading, self._note, (self._grid, 1), foot), 4))
        self.setLayout(self._parts)
        self.panes: list[PicturePane] = []
        self.figure: Figure | None = None
        self._frames = Frames()
        self._framed_for = LastSeen[tuple[str, str | None, tuple[int, int], int, QSize]]()
        self._drawn_from = LastSeen[tuple[Evaluation | None, Cell, str, bool, tuple[str, ...]]]()
        self._move: Mover | None = None
        self._is_held = self._has_pixels = False
        self._drawn_for = "", 0

    def trimmings(self) -> Sequence[QWidget]:
        return self._title, self._note, self._key

    def make_plain(self) -> None:
        super().make_plain()
        self._heading.insertStretch(0, 1)

    def restyle(self) -> None:
        self._heading.setSpacing(self.theme.px(0.4))
        for line in (self._note, self._key):
            line.setFixedHeight(self.theme.px(1.4))
        self._title.is_optional = self._note.is_optional = self._key.is_optional = (
            self.theme.presenting
        )
        self._drawn_from.forget()
        for pane in self.panes:
            pane.restyle()

    @quietly
    def refresh(self) -> None:
        state, scene, evaluation = self.state, self.document.scene, self.document.evaluation
        self._has_pixels = self._shows_pixels(scene)
        room = self._room_beside_pixels(self._has_pixels)
        title = tr("What does the loss penalise?")
        self._title.say(tr("At the selected pixel") if self._has_pixels else title, tone="")
        if self._framed_for.changes_to(
            (scene.loss, scene.activation, scene.predictions.shape, state.fittings, self.size())
        ):
            self._frames = Frames()
            self._drawn_from.forget()
        has_let_go = self._frames.is_dragging and not self.document.is_dragging
        self._frames.is_dragging = self.document.is_dragging or self._is_held
        source = evaluation, state.selected, state.selected_key, state.is_hidden, state.names
        if not self._drawn_from.changes_to(source) and not has_let_go:
            return
        if evaluation is None:
            self._note.say(scene.loss_type.picture_note)
            self._key.say("")
            # The picture of another loss, or of another file, would mislead.
            if self._drawn_for != (scene.loss, state.fittings):
                self._arrange(1, 1)
                self.panes[0].show_pane(BLANK_PANE, "", (0, 0), 1)
            self._turners.hide()
            self._remark.setText("")
            for pane in self.panes:
                pane.veil()
            return

        subject = Subject(evaluation, state.selected, room, self._frames, state.names)
        self._drawn_for = scene.loss, state.fittings
        self.figure = figure = self._figure_of(subject)
        self._note.say(figure.note or evaluation.loss.picture_note)
        self._key.say(
            figure.hint or tr("Drag along an orange arrow to lower the loss."), "gradient"
        )
        self._say_what_is_shown(figure)
        self._arrange(len(figure.panes), grid_columns(len(figure.panes), figure.aspect, room))
        # Slopes that are all tiny get short arrows, so that a stall does not look steep.
        usual = float(np.nan_to_num(np.abs(evaluation.scales[0]).max(), posinf=0)) / 4 or 1
        steep = self._frames.steep(max([usual, *_finite_pulls(figure)]))
        for pane, shown in zip(self.panes, figure.panes, strict=False):
            pane.is_slide = self.is_plain
            pane.show_pane(shown, state.selected_key, state.selected, steep)

    def _figure_of(self, subject: Subject) -> Figure:
        return figure_of(subject, self.as_distributions)

    def _shows_pixels(self, scene: Scene) -> bool:
        return not self.as_distributions and bool(images_of(scene))

    def _room_beside_pixels(self, has_pixels: bool) -> tuple[float, float]:
        """Images get the larger part of the card. In ems, what is left for the panes."""
        width, height = self.width() / self.theme.em, self.height() / self.theme.em
        if has_pixels and self._pixels is None:
            self._pixels = PixelMap(self.state, self.theme)
            self._pixels.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            self._parts.insertWidget(0, self._pixels, 6)
        if self._pixels:
            is_across, ways = width > 1.25 * height, QBoxLayout.Direction
            self._pixels.setVisible(has_pixels)
            self._parts.setDirection(ways.LeftToRight if is_across else ways.TopToBottom)
            self._parts.setSpacing(self.theme.px(0.6))
            self._parts.setStretch(0, 4 if is_across else 6)
            if has_pixels:
                width, height = (width / 2, height) if is_across else (width, 0.4 * height)
        return width, height - (2 if self.is_plain else 5)

    def _arrange(self, count: int, across: int) -> None:
        """The last pane takes the rest of its row."""
        if not self._gridded_for.changes_to((count, across)):
            return
        for place in range(len(self.panes), count):
            self.panes.append(pane := PicturePane(f"picture{place}", self.theme))
            pane.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            pane.grabbed.connect(partial(self._grabbed, place))
            pane.dragged.connect(self._dragged)
            pane.released.connect(self.document.end_gesture)
            pane.restyle()
        for place, pane in enumerate(self.panes):
            self._grid.removeWidget(pane)
            if place < count:
                down, along = divmod(place, across)
                self._grid.addWidget(
                    pane, down, along, 1, across - along if place == count - 1 else 1
                )
            self._grid.setColumnStretch(place, place < across)
            self._grid.setRowStretch(place, place * across < count)
            pane.setVisible(place < count)

    def _say_what_is_shown(self, figure: Figure) -> None:
        (rows, columns), shown = self.document.scene.predictions.shape, figure.rows
        labels, metrics = self.document.scene.labels, self.theme.metrics()
        first, last = map(labels.short_row, (shown[0], shown[-1]))
        text = tr("Rows {first} to {last} of {rows:,}", first=first, last=last, rows=rows)
        shorter = tr("{count} of {rows:,} rows", count=len(shown), rows=rows)
        if len(shown) == 1:
            text, shorter = tr("Row {row} of {rows:,}", row=first, rows=rows), first
            text = first if labels.row(shown[0]) == first else text  # a name needs no “row”
        room = max(self.width() - self.theme.px(24), self.theme.px(8))
        text = fitted(text if metrics.horizontalAdvance(text) <= room else shorter, room, metrics)
        self._shown.setText(text)
        self._turners.show_range(range(0) if self._has_pixels else shown, rows)
        # A label of fixed size can change without laying the page out again.
        self._shown.setFixedSize(self._shown.minimumSizeHint())
        remark = figure.remark or ""
        if figure.columns < columns:
            remark = tr("{count} of {columns:,} columns", count=figure.columns, columns=columns)
        self._remark.setText(str(remark))
        self._remark.setVisible(bool(remark) or not self.is_plain)

    def _turn(self, way: int) -> None:
        if self.figure:
            rows = self.figure.rows
            turned = rows.stop if way > 0 else rows.start - 1
            if is_wide(self.document.scene):
                self.state.go_to_row(turned)
            else:
                self.state.select((turned, self.state.selected[1]))

    def _grabbed(self, place: int) -> None:
        pane = self.panes[place]
        if pane.held is not None:
            self._take(pane.grips[pane.held])
        elif pane.tiles and (paint := pane.tiles.paint):
            path: list[tuple[float, float]] = []

            def stroke(scene: Scene, x: float, y: float) -> Scene:
                path.append((x, y))
                return paint(scene, np.array(path))

            self._move = stroke
            self.document.begin_gesture(tr("Paint the mask"))

    def _take(self, handle: Handle) -> None:
        self._move, state = handle.move, self.state
        if handle.cells and handle.shape != "switch":
            # The other views follow the selection, while this one must not move under the mouse.
            self._is_held = True
            is_selected = state.selected in handle.cells
            state.select(state.selected if is_selected else handle.cells[0], handle.key)
            self._is_held = False
        cells = handle.cells if handle.key == PREDICTIONS else ()
        self.document.begin_gesture(tr("Drag the point"), cells)

    def _dragged(self, x: float, y: float) -> None:
        if move := self._move:
            self.document.continue_gesture(lambda scene: move(scene, x, y))


def _finite_pulls(figure: Figure) -> list[float]:
    marks = [mark for pane in figure.panes for mark in pane.marks]
    pulls = [
        math.hypot(*mark.pull) for mark in marks if isinstance(mark, Handle) and mark.is_learned
    ]
    tiled = (mark.pulls for mark in marks if isinstance(mark, Tiles))
    pulls += [float(np.abs(each).max()) for each in tiled if each is not None]
    return list(filter(math.isfinite, pulls))
