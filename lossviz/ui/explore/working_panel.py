"""The bottom panel: the loss step by step, and the selected cell's chain rule."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from PySide6.QtWidgets import QStackedWidget

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.explain.chain_rule import Factors, chain_rule
from lossviz.analysis.explain.working import Working, sum_outside, working
from lossviz.losses.numerics import Array
from lossviz.text.labels import derivative
from lossviz.text.message import Counted, tr
from lossviz.text.numbers import fixed, operand, with_signs
from lossviz.ui.explore.code import CodePanel
from lossviz.ui.explore.working_view import (
    FOOTER_HEIGHT,
    LINE_HEIGHT,
    ROWS,
    Grid,
    Sum,
    WorkingBlock,
    WorkingView,
    window_around,
)
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import STRETCH, Segments, column, row
from lossviz.ui.widgets.grid import CellLook

_MOST_COLUMNS = 5


def _covered(block: WorkingBlock) -> WorkingBlock:
    if isinstance(block, Sum):
        return block._replace(lines=[""], result="= ?", remark="")
    return block._replace(cells=[[CellLook("?") for _ in cells] for cells in block.cells])


def _rows_left_out(shown: range, count: int) -> str:
    above, below = shown.start, count - shown.stop
    signs = [
        (above, Counted("… {n:,} more row above", "… {n:,} more rows above", above)),
        (below, Counted("… {n:,} more row below", "… {n:,} more rows below", below)),
    ]
    return "    ".join(str(sign) for rows, sign in signs if rows)


class StepsView(WorkingView):
    needs_curtain = False

    def __init__(self, state: ViewState, theme: Theme, magnifies: bool = False) -> None:
        super().__init__(state, theme, "working", tr("Working"), magnifies)
        self.setToolTip(
            tr("Every step to the loss, for the rows and columns around the selected cell.")
        )

    def refresh(self) -> None:
        has_footer = self.document.scene.predictions.shape[0] > ROWS
        self.setMinimumHeight(self.theme.px(LINE_HEIGHT + FOOTER_HEIGHT * has_footer))
        super().refresh()

    def versions(self, evaluation: Evaluation) -> Iterator[Callable[[], Sequence[WorkingBlock]]]:
        rows, columns = evaluation.problem.inputs.shape
        tall = LINE_HEIGHT + 3.2 + FOOTER_HEIGHT * (rows > ROWS + 2)
        is_tall = self.height() > self.theme.px(tall)
        row, most = self.state.selected[0], min(columns, _MOST_COLUMNS)
        if is_tall and rows > ROWS:
            steps = working(evaluation, window_around(row, rows, ROWS + 2))
            yield partial(self._blocks, steps, most, first=0)
            yield partial(self._blocks, steps, most, first=1)
        steps = working(evaluation, window_around(row, rows, ROWS))
        yield partial(self._blocks, steps, most, first=0)
        # The inputs go first, since the table beside them has them too.
        for count in range(most, 0, -1):
            yield partial(self._blocks, steps, count, first=1)

    def _blocks(self, steps: Working, count: int, first: int) -> list[WorkingBlock]:
        rows, total = self.document.scene.predictions.shape
        columns = window_around(self.state.selected[1], total, count)
        grids = [
            self._grid(
                f"{number}  {step.title}" if number else str(step.title),
                step.values,
                steps,
                columns,
            )
            for number, step in list(enumerate(steps.steps))[first:]
        ]
        grids[0] = grids[0]._replace(
            row_labels=[str(row + 1) for row in steps.rows], footer=_rows_left_out(steps.rows, rows)
        )
        title = f"{len(steps.steps)}  {steps.evaluation.divisor.title}"
        expression, remark = steps.total(columns)
        result, colour = f"= {with_signs(fixed(steps.value))}", self.theme.palette.text
        last = Sum(title, [expression], result, colour, remark=str(remark or ""))
        blocks: list[WorkingBlock] = [*grids, last]
        if self.state.is_hidden:
            shown = self.state.revealed + 1 - first
            blocks[shown:] = map(_covered, blocks[shown:])
        return blocks

    def _grid(self, title: str, values: Array, steps: Working, columns: range) -> Grid:
        labels, (row, column) = self.document.scene.labels, self.state.selected
        palette, picked = self.theme.palette, steps.picked
        if values.shape[1] == 1:
            cells = [[CellLook(value)] for value in values[:, 0].tolist()]
            return Grid(title, [""], cells, (row - steps.rows.start, 0))
        headers = [labels.column(each) for each in columns]
        cells = [
            [
                CellLook(
                    float(values[r, c]),
                    None if picked is None else palette.picked_fill(picked[r, c]),
                )
                for c in columns
            ]
            for r in range(len(values))
        ]
        selected = row - steps.rows.start, column - columns.start
        has_more = columns.start > 0, columns.stop < labels.columns
        return Grid(title, headers, cells, selected, has_more=has_more)


class ChainRuleView(WorkingView):
    def __init__(self, state: ViewState, theme: Theme, magnifies: bool = False) -> None:
        super().__init__(state, theme, "chain_rule", tr("Chain rule"), magnifies)
        self.setToolTip(tr("How the selected cell’s gradient comes about."))

    def versions(self, evaluation: Evaluation) -> Iterator[Callable[[], Sequence[WorkingBlock]]]:
        cell, colour = self.state.selected, self.theme.palette.gradient
        rule = chain_rule(evaluation, cell)
        slope = derivative("L", rule.input_symbol)
        title = tr(
            "{derivative} of {cell}", derivative=slope, cell=evaluation.scene.labels.cell(cell)
        )
        result = f"= {with_signs(fixed(rule.gradient))}"
        short = []
        if rule.short_form:
            lines = [rule.short_form[0], f"= {rule.short_form[1]}"]
            short = [Sum(tr("in short"), lines, result, colour, sign="")]
        if (factors := rule.factors) is None:
            products = " + ".join(f"{operand(a)} × {operand(b)}" for a, b in rule.through_sums)
            product = f"{derivative('L', 'S')} × {derivative('S', rule.input_symbol)}"
            lines = [tr("{product}, where S is a sum of terms", product=product), f"= {products}"]
            yield lambda: [Sum(title, lines, result, colour), *short]
            return
        outer = derivative("L", factors.output_symbol)
        inner = derivative(factors.output_symbol, rule.input_symbol)
        lines = [
            f"{outer} × {inner}",
            f"= {operand(factors.outer[0])} × {operand(factors.inner[0])}",
        ]
        if len(factors.columns) == 1:
            yield lambda: [Sum(title, lines, result, colour), *short]
            return
        lines = [tr("Summed over the row:"), lines[0]]

        def blocks(count: int) -> list[WorkingBlock]:
            grid = self._grid(factors, [outer, inner, tr("product")], count)
            return [grid, Sum(title, lines, result, colour), *short]

        for count in range(min(len(factors.columns), 2 * _MOST_COLUMNS), 0, -1):
            yield partial(blocks, count)

    def _grid(self, factors: Factors, row_labels: list[str], count: int) -> Grid:
        total, labels = len(factors.columns), self.document.scene.labels
        columns = window_around(self.state.selected[1], total, count)
        cells = [
            [CellLook(float(line[c])) for c in columns]
            for line in (factors.outer, factors.inner, factors.products)
        ]
        title, headers = tr("through each class"), [labels.column(c) for c in columns]
        if count < total:
            title = tr("through each class ({count} of {total:,} shown)", count=count, total=total)
            headers.append(tr("the rest"))
            rest = [CellLook("…"), CellLook("…"), CellLook(sum_outside(factors.products, columns))]
            cells = [[*line, last] for line, last in zip(cells, rest, strict=True)]
        return Grid(title, headers, cells, None, row_labels)


class WorkingPanel(Panel):
    needs_curtain = False
    padding = 0.45, 0.45, 0.7

    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme, "card", title=tr("Working"))
        self._pages = QStackedWidget()
        pages = [make(state, theme) for make in (StepsView, ChainRuleView, CodePanel)]
        for page in pages:
            self._pages.addWidget(page)
        self.tabs = tabs = Segments(
            "working_tabs", tr("Choose what this panel explains."), as_tabs=True
        )
        tabs.offer({index: page.accessibleName() for index, page in enumerate(pages)}, 0)
        tabs.chosen.connect(self._turn_to)
        self.setLayout(row(column(tabs, STRETCH), self._pages))

    def _turn_to(self, index: int) -> None:
        self._pages.setCurrentIndex(index)
