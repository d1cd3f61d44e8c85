"""The loss step by step, and the selected cell's chain rule."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.evaluation.row_notes import window_around
from lossviz.analysis.explain.chain_rule import Factors, chain_rule
from lossviz.analysis.explain.working import Working, sum_outside, working
from lossviz.losses.notes import WorkingStep
from lossviz.losses.precision import FLOAT64
from lossviz.text.labels import Cell, derivative
from lossviz.text.message import Counted, tr
from lossviz.text.numbers import fixed, operand, with_signs
from lossviz.ui.explore.working_view import (
    FOOTER_HEIGHT,
    LINE_HEIGHT,
    ROWS,
    Grid,
    Sum,
    WorkingBlock,
    WorkingView,
)
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.grid import CellLook

_MOST_COLUMNS = 5


def _covered(block: WorkingBlock) -> WorkingBlock:
    if isinstance(block, Sum):
        return block._replace(lines=[""], result="= ?", remark="", harm="")
    return block._replace(cells=[[CellLook("?") for _ in cells] for cells in block.cells])


def _marked(step: WorkingStep, cell: Cell) -> CellLook:
    """Outlined if rounding did harm there."""
    value, harms = float(step.values[cell]), (step.overflowed, step.vanished)
    is_harmed = value != value or any(each is not None and each[cell] for each in harms)
    return CellLook(value, is_faulty=is_harmed)


def _left_out(shown: range, count: int, are_columns: bool = False) -> str:
    above, below = shown.start, count - shown.stop
    signs = (
        Counted("… {n:,} more row above", "… {n:,} more rows above", above),
        Counted("… {n:,} more row below", "… {n:,} more rows below", below),
    )
    if are_columns:
        signs = (
            Counted("… {n:,} earlier column", "… {n:,} earlier columns", above),
            Counted("… {n:,} later column", "… {n:,} later columns", below),
        )
    return "    ".join(str(sign) for n, sign in zip((above, below), signs, strict=True) if n)


class StepsView(WorkingView):
    """Where the steps are too many for whole tables, the inner ones follow the selected row."""

    needs_curtain = False

    def __init__(self, state: ViewState, theme: Theme, magnifies: bool = False) -> None:
        super().__init__(state, theme, "working", tr("Working"), magnifies)
        self.setToolTip(
            tr("Every step to the loss, for the rows and columns around the selected cell.")
        )

    def refresh(self) -> None:
        has_footer = max(self.document.scene.predictions.shape) > ROWS
        self.setMinimumHeight(self.theme.px(LINE_HEIGHT + FOOTER_HEIGHT * has_footer))
        super().refresh()

    def versions(self, evaluation: Evaluation) -> Iterator[Callable[[], Sequence[WorkingBlock]]]:
        rows, columns = evaluation.problem.inputs.shape
        tall = LINE_HEIGHT + 3.2 + FOOTER_HEIGHT * (max(rows, columns) > ROWS + 2)
        is_tall = self.height() > self.theme.px(tall)
        row, most = self.state.selected[0], min(columns, _MOST_COLUMNS)
        # The inputs are the first to go, since the table beside them has them too.
        if is_tall and rows > ROWS:
            steps = working(evaluation, window_around(row, rows, ROWS + 2))
            yield partial(self._blocks, steps, most, first=0)
            yield partial(self._blocks, steps, most, first=1)
        steps = working(evaluation, window_around(row, rows, ROWS))
        yield partial(self._blocks, steps, most, first=0)
        can_follow = columns > 1 and len(steps.steps) - len(steps.terms) > 2
        for count in range(most, min(most, ROWS) - 1 if can_follow else 0, -1):
            yield partial(self._blocks, steps, count, first=1)
        if can_follow:
            if is_tall and columns > ROWS:
                yield partial(self._blocks, steps, most, first=0, followed=most)
            yield partial(self._blocks, steps, min(most, ROWS), first=0, followed=ROWS)
            for count in range(min(most, ROWS), 0, -1):
                yield partial(self._blocks, steps, count, first=1, followed=ROWS)
            # Before the text shrinks, one block stands for the earliest steps.
            for first in range(3, len(steps.steps) - len(steps.terms) + 1):
                yield partial(self._blocks, steps, 1, first, followed=ROWS)

    def _blocks(
        self, steps: Working, count: int, first: int, followed: int = 0
    ) -> list[WorkingBlock]:
        """Tables show `count` columns, and the inner steps `followed` of the selected row's."""
        labels, (rows, total) = self.document.scene.labels, self.document.scene.predictions.shape
        places = self._places(total, count)
        whole = len(steps.steps) - len(steps.terms) if followed else first
        grids = [self._grid(step, steps, places) for step in steps.steps[whole:]]
        grids[0] = grids[0]._replace(
            row_labels=[labels.short_row(row) for row in steps.rows],
            footer=_left_out(steps.rows, rows),
        )
        if followed:
            down = self._places(total, followed)
            inner = [self._of_one_row(step, steps, down) for step in steps.steps[first:whole]]
            if first > 1:
                title = tr("{count} earlier steps", count=first - 1)
                inner.insert(0, Grid(title, [], [[CellLook("…")]], span=len(down)))
            inner[0] = inner[0]._replace(
                headers=[labels.row(self.state.selected[0])],
                row_labels=[labels.column(each) for each in self.state.order.columns_at(down)],
                footer=_left_out(down, total, are_columns=True),
            )
            grids = inner + grids
        expression, remark = steps.total(self.state.order.columns_at(places))
        result, colour = f"= {with_signs(fixed(steps.value))}", self.theme.palette.text
        title = str(steps.evaluation.divisor.title)
        if (dtype := steps.evaluation.scene.pages.working.dtype) != FLOAT64:
            title = tr("{step}, in {dtype}", step=title, dtype=dtype)
        last = Sum(
            title,
            [expression],
            result,
            colour,
            remark=str(remark or ""),
            harm=str(steps.harm or ""),
        )
        blocks: list[WorkingBlock] = [*grids, last]
        if self.state.is_hidden:
            shown = max(self.state.revealed + 1 - first, 0) + (first > 1)
            blocks[shown:] = map(_covered, blocks[shown:])
        return blocks

    def _of_one_row(self, step: WorkingStep, steps: Working, places: range) -> Grid:
        """The selected row, with its columns running down."""
        (row, column), columns = self.state.selected, self.state.order.columns_at(places)
        row -= steps.rows.start
        if step.values.shape[1] == 1:
            cell = _marked(step, (row, 0))
            return Grid(str(step.title), [], [[cell]], span=len(columns))
        cells = [[self._cell(step, steps, (row, each))] for each in columns]
        return Grid(str(step.title), [], cells, (columns.index(column), 0))

    def _grid(self, step: WorkingStep, steps: Working, places: range) -> Grid:
        labels, (row, column) = self.document.scene.labels, self.state.selected
        columns = self.state.order.columns_at(places)
        if step.values.shape[1] == 1:
            cells = [[_marked(step, (each, 0))] for each in range(len(step.values))]
            return Grid(str(step.title), [], cells, (row - steps.rows.start, 0))
        headers = [labels.column(each) for each in columns]
        cells = [[self._cell(step, steps, (r, c)) for c in columns] for r in range(len(steps.rows))]
        selected = row - steps.rows.start, columns.index(column)
        has_more = places.start > 0, places.stop < labels.columns
        return Grid(str(step.title), headers, cells, selected, has_more=has_more)

    def _cell(self, step: WorkingStep, steps: Working, cell: Cell) -> CellLook:
        share = 0 if steps.picked is None else steps.picked[cell]
        return _marked(step, cell)._replace(fill=self.theme.palette.picked_fill(share))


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
            short = [Sum(tr("simplified"), lines, result, colour, sign="")]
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
        columns = self.state.order.columns_at(self._places(total, count))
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
