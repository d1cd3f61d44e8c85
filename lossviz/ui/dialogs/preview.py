"""Shows what was read, and lets the user say which columns are what."""

from collections.abc import Sequence
from contextlib import suppress

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QListWidget, QTableView, QWidget

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.explain.summary import size_text
from lossviz.files.guess.block import Block
from lossviz.files.guess.candidates import sheet_hint
from lossviz.files.guess.choosing import Guess, guess, lone_table
from lossviz.files.guess.pairing import Pairing
from lossviz.files.importing import side_by_side, without_targets
from lossviz.files.report import Request, remarks
from lossviz.files.tables.sheet import Sheet
from lossviz.losses.catalogue import LOSSES
from lossviz.losses.kinds import PREDICTIONS, TARGETS
from lossviz.scene.scene import Scene
from lossviz.text.errors import InputError
from lossviz.text.message import Message, tr
from lossviz.text.numbers import fixed
from lossviz.ui.dialogs.sheet_view import USES, SheetModel, sheet_view
from lossviz.ui.dialogs.simple import paragraph, push_button
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import (
    STRETCH,
    Segments,
    Selector,
    column,
    label,
    named,
    row,
    set_tone,
)

_MOST_CHOICES_SHOWN = 4


class PreviewDialog(QDialog):
    # A new scene, and for `compared` one whose two models are on the Compare page.
    opened = Signal(object)
    compared = Signal(object)
    # The key of one of the open scene's tables, and the sheet to put in its place.
    replaced = Signal(str, object)

    def __init__(
        self,
        parent: QWidget,
        theme: Theme,
        request: Request,
        sheets: Sequence[Sheet],
        found: Guess,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(request.path.name)
        self._theme, self._sheets, self._guess = theme, sheets, found
        # Set once the user has chosen one; until then it follows the numbers.
        self._chosen_loss, self._request = request.loss, request
        self._marked: dict[str, Block] = {} if found.pairings else lone_table(sheets)
        self._scene: Scene | None = None

        self._question = paragraph(name="question", look="title")
        self._choices = named(QListWidget(), "choices", tr("Readings"))
        self._choices.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._choices.itemSelectionChanged.connect(self._follow_choice)
        self._sheet = Selector("sheet", tr("The sheet or array to show."), tr("Sheet"))
        self._sheet.offer({place: each.name for place, each in enumerate(sheets)})
        self._sheet.setHidden(len(sheets) == 1)
        self._sheet.chosen.connect(self._show_sheet)
        self._use = Segments("column_use", tr("What the selected columns hold."))
        self._use.chosen.connect(self._mark)
        self._view = sheet_view(theme)
        self._view.setObjectName("preview")
        self._view.setSelectionBehavior(QTableView.SelectionBehavior.SelectColumns)
        self._remarks = paragraph(name="remarks", look="caption")
        self._summary = paragraph(name="summary")
        self._loss = Selector("import_loss", tr("The loss to open these numbers with."), tr("Loss"))
        self._loss.offer({n: each.title for n, each in LOSSES.items() if len(each.roles) == 2})
        self._loss.chosen.connect(self._choose_loss)
        self._loss_parts: list[QWidget] = [label(tr("Loss")), self._loss]
        self._rival = Selector(
            "rival", tr("The model to set beside the chosen one."), tr("Compare with")
        )
        compare = push_button(tr("Compare"), self._compare)
        self._rival_parts: list[QWidget] = [label(tr("Compare with")), self._rival, compare]
        self._replace = push_button("", self.accept, self._replace_table)
        self._accept = push_button("", self.accept, self._open, is_default=True)
        self._accept.setObjectName("accept")
        cancel = push_button(tr("Cancel"), self.reject)

        layout = column(
            self._question,
            self._choices,
            row(STRETCH, *self._rival_parts),
            row(self._sheet, STRETCH, label(tr("Select columns, then mark them as:")), self._use),
            self._view,
            self._remarks,
            self._summary,
            row(*self._loss_parts, STRETCH, cancel, self._replace, self._accept),
        )
        layout.setStretchFactor(self._view, 1)
        layout.setContentsMargins(*[theme.em] * 4)
        self.setLayout(layout)
        self.resize(theme.px(60), min(theme.px(38), parent.height()))
        self._offer_choices()

    @property
    def _pairing(self) -> Pairing | None:
        chosen = self._choices.selectedIndexes()
        return self._guess.pairings[chosen[0].row()] if chosen else None

    def _scene_of(self, pairing: Pairing) -> Scene:
        return self._request.with_options(pairing.scene(self._chosen_loss))

    def _offer_choices(self) -> None:
        """Of several models the first is chosen. A question has no answer until the user's."""
        pairings, question = self._guess
        self._choices.clear()
        self._choices.addItems([""] * len(pairings))
        has_choice = len(pairings) > (0 if question else 1)
        if question:
            ask = tr("Choose a reading, or mark the columns yourself.")
            self._question.setText(f"{question} {ask if pairings else ''}")
        else:
            self._question.setText(tr("This holds several models. Pick one, or compare two."))
        self._question.setVisible(has_choice or question is not None)
        self._choices.setVisible(has_choice)
        shown = min(len(pairings), _MOST_CHOICES_SHOWN)
        self._choices.setFixedHeight(self._theme.px(1.9) * shown + 4)
        for part in self._rival_parts:
            part.setVisible(has_choice and not question)
        if pairings and not question:
            self._choices.setCurrentRow(0)
        else:
            self._follow_choice()

    def _follow_choice(self) -> None:
        chosen = self._pairing
        if chosen:
            self._marked = {PREDICTIONS: chosen.predictions, TARGETS: chosen.targets}
            self._sheet.show_choice(self._sheets.index(chosen.predictions.sheet))
            others = enumerate(self._guess.pairings)
            self._rival.offer({p: e.predictions.title for p, e in others if e is not chosen})
        self._show_sheet()
        self._summarise()

    def _name_choices(self) -> None:
        pairings = self._guess.pairings
        is_small = sum(each.predictions.rows * each.predictions.width for each in pairings) < 10**6
        for place, each in enumerate(pairings):
            loss = str(LOSSES[self._chosen_loss or each.loss].title)
            if is_small:
                with suppress(InputError):
                    loss += f"  {fixed(Evaluation(self._scene_of(each)).value)}"
            names = {"predictions": each.predictions.title, "targets": each.targets.title}
            text = tr("{predictions} against {targets}: {loss}", loss=loss, **names)
            self._choices.item(place).setText(f"{'●' if each is self._pairing else '○'}  {text}")

    def _show_sheet(self) -> None:
        sheet = self._sheets[self._sheet.currentIndex()]
        marked = self._marked.items()
        uses = {c: use for use, block in marked if block.sheet is sheet for c in block.columns}
        model = SheetModel(sheet, uses, self._theme, self)
        self._view.setModel(model)
        self._view.selectionModel().currentChanged.connect(
            lambda index: self._use.offer(USES, uses.get(index.column(), ""))
        )
        self._view.scrollTo(model.index(0, min(uses, default=0)))
        self._use.offer(USES, uses.get(0, ""))

    def _mark(self, use: str) -> None:
        """Marking a column of another sheet moves that table to it."""
        sheet = self._sheets[self._sheet.currentIndex()]
        selection = self._view.selectionModel().selection()
        parts = map(selection.at, range(selection.count()))
        chosen = {c for part in parts for c in range(part.left(), part.right() + 1)}
        if not chosen:
            return
        for key in (PREDICTIONS, TARGETS):
            before = self._marked.get(key)
            kept = set(before.columns) if before and before.sheet is sheet else set()
            if key == use or kept:
                self._marked.pop(key, None)
                if columns := sorted(kept | chosen if key == use else kept - chosen):
                    self._marked[key] = Block(sheet, columns, sheet_hint(sheet, self._sheets))
        has_both = len(self._marked) == 2
        self._guess = guess(self._sheets, **self._marked) if has_both else Guess([])
        self._offer_choices()
        self._sheet.setCurrentIndex(self._sheets.index(sheet))

    def _choose_loss(self, name: str) -> None:
        self._chosen_loss = name
        self._summarise()

    def _summarise(self) -> None:
        self._name_choices()
        pairing, self._scene = self._pairing, None
        lone = next(iter(self._marked)) if len(self._marked) == 1 else None
        said = list(self._sheets[self._sheet.currentIndex()].remarks)
        text, tone = tr("Choose the columns that hold predictions and targets."), "muted"
        if pairing:
            self._scene = self._scene_of(pairing)
            self._loss.show_choice(self._scene.loss)
            said = [*remarks(self._sheets, self._guess.pairings), *pairing.remarks]
            text, tone = _outcome(self._scene)
            if pairing.targets.sheet is not pairing.predictions.sheet:
                said.append(Message("The targets are in {name}.", name=pairing.targets.title))
        elif lone == PREDICTIONS:
            self._scene = without_targets(self._marked[lone])
            text = tr("No column is marked as the targets, so there is no loss yet.")
        self._remarks.setText(" ".join(map(str, said)))
        self._remarks.setVisible(bool(said))
        self._summary.setText(text)
        set_tone(self._summary, tone)
        for part in self._loss_parts:
            part.setVisible(pairing is not None)
        self._replace.setVisible(lone is not None)
        self._replace.setText(
            tr("Replace the open targets")
            if lone == TARGETS
            else tr("Replace the open predictions")
        )
        self._accept.setEnabled(self._scene is not None)
        self._accept.setText(
            tr("Open with empty targets") if lone == PREDICTIONS else tr("Use these numbers")
        )

    def _open(self) -> None:
        self.opened.emit(self._scene)

    def _replace_table(self) -> None:
        ((key, block),) = self._marked.items()
        self.replaced.emit(key, block.as_sheet())

    def _compare(self) -> None:
        if first := self._pairing:
            second = self._guess.pairings[self._rival.currentData()]
            try:
                scene = side_by_side(first, second, self._chosen_loss)
            except InputError as error:
                self._summary.setText(str(error))
                set_tone(self._summary, "error")
                return
            self.accept()
            self.compared.emit(scene)


def _outcome(scene: Scene) -> tuple[str, str]:
    """The sizes and the loss, or what the window will mark; and the tone to say it in."""
    sizes = [f"{role.title} {size_text(scene, key)}" for key, role in scene.roles.items()]
    try:
        value, tone = tr("Loss {value}", value=fixed(Evaluation(scene).value)), ""
    except InputError as error:
        value, tone = str(error), "error"
    return " · ".join([*sizes, value]), tone
