"""The loss beside its yardsticks, all the advice, and what stands out."""

from functools import partial

from PySide6.QtWidgets import QLabel, QSizePolicy, QToolButton, QWidget

from lossviz.analysis.advice.findings import Fix
from lossviz.analysis.advice.fixes import fix_for
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.explain.diagnosing import Diagnosis
from lossviz.analysis.explain.headline import all_clear, standouts, statistics
from lossviz.analysis.explain.summary import loss_title
from lossviz.text.errors import InputError
from lossviz.text.message import Message, tr
from lossviz.text.numbers import fixed
from lossviz.ui.diagnose.card import DiagnosisCard
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import (
    STRETCH,
    button,
    button_text,
    column,
    label,
    row,
    set_style,
    set_tone,
    tip_text,
)

# Its text, its tone and its fix.
_Sentence = tuple[str, str, Fix | None]


class FindingsBar(DiagnosisCard):
    padding = 0.9, 0.45, 0.2
    refreshes_on_resize = True

    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme, tr("Findings"), "findings")
        self._tiles: dict[str, tuple[QWidget, QLabel, QLabel]] = {}
        for name in ("loss_value", "baseline", "accuracy", "perplexity", "rows"):
            caption, tile = label(tone="muted"), QWidget()
            value = label(look="figure", tone="" if name == "loss_value" else "muted", name=name)
            tile.setLayout(stack := column(caption, value))
            stack.setSpacing(0)
            self._tiles[name] = tile, caption, value
        self._figures = row(*(tile for tile, _, _ in self._tiles.values()), STRETCH)
        self._offer = button("", "", lambda: state.offer and state.offer.accept(), "link", "offer")
        self._lines = column()
        self.setLayout(column(self._figures, self._lines, row(self._offer, STRETCH)))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._rows: list[tuple[QLabel, QToolButton]] = []
        self._sentences: list[_Sentence] = []
        self._said = LastSeen[
            tuple[Evaluation | InputError | None, Diagnosis | None, tuple[Message, str] | None]
        ]()

    def restyle(self) -> None:
        self._lines.setSpacing(self.theme.px(0.15))

    def refresh(self) -> None:
        document, found = self.document, self.state.diagnosis.current()
        self._offer.setText(button_text(self.state.offer.text if self.state.offer else ""))
        self._offer.setVisible(self.state.offer is not None)
        is_roomy = self.width() >= self.theme.px(64)
        self._figures.setSpacing(self.theme.px(3.5 if is_roomy else 1.4))
        for _, _, value in self._tiles.values():
            set_style(value, "look", "figure" if is_roomy else "title")
        if not self._said.changes_to(
            (document.evaluation or document.error, found, self.state.notice)
        ):
            return
        loss = fixed(document.evaluation.value) if document.evaluation else "—"
        shown = {
            "loss_value": (
                loss_title(document.scene),
                loss,
                tr("The loss L for the numbers in the tables."),
            )
        }
        for each in statistics(found) if found else ():
            shown[each.name] = str(each.title), each.text, str(each.meaning)
        for name, (tile, caption, value) in self._tiles.items():
            title, text, meaning = shown.get(name, ("", "", ""))
            caption.setText(title)
            value.setText(text)
            value.setAccessibleDescription(title)
            tile.setToolTip(tip_text(meaning))
            tile.setVisible(name in shown)
        self._say(self._sentences_on(found))

    def _sentences_on(self, found: Diagnosis | None) -> list[_Sentence]:
        notice, error = self.state.notice, self.document.error
        said: list[_Sentence] = [(str(notice[0]), notice[1], None)] if notice else []
        if error:
            return [*said, (str(error), "error", fix_for(self.document.scene, error))]
        said += [(str(each), "advice", each.fix) for each in (found.advice if found else ())]
        remarks = standouts(found) if found else []
        words = [each.text for each in remarks]
        if not (found and found.is_complete):
            words.append(tr("The checks are still running…"))
        elif not found.advice and not remarks:
            words.append(str(all_clear(found)))
        fix = next((each.fix for each in remarks if each.fix), None)
        return [*said, (" ".join(words), "", fix)] if words else said

    def _say(self, sentences: list[_Sentence]) -> None:
        self._sentences = sentences
        for place in range(len(self._rows), len(sentences)):
            text = label(name=f"finding{place}")
            text.setWordWrap(True)
            mend = button(
                "",
                tr("Apply the likely fix. Undo takes it back."),
                partial(self._apply, place),
                name=f"finding{place}_fix",
            )
            self._lines.addLayout(line := row((text, 1), mend))
            line.setSpacing(self.theme.px(0.6))
            self._rows.append((text, mend))
        for place, (text, mend) in enumerate(self._rows):
            words, tone, fix = sentences[place] if place < len(sentences) else ("", "", None)
            text.setText(words)
            set_tone(text, tone)
            text.setVisible(bool(words))
            mend.setText(button_text(fix.label) if fix else "")
            mend.setVisible(fix is not None)

    def _apply(self, place: int) -> None:
        if fix := self._sentences[place][2]:
            self.document.edit(str(fix.label), fix.edit)
