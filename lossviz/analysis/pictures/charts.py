"""Which charts a diagnosis has, by the names of their panels."""

from collections.abc import Callable
from functools import partial

from lossviz.analysis.diagnosis.readout import Readout
from lossviz.analysis.diagnosis.task import Task
from lossviz.analysis.diagnosis.temperature import Tempering
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.pictures.chart import Chart
from lossviz.analysis.pictures.class_charts import calibration, confusion
from lossviz.analysis.pictures.loss_charts import class_losses, concentration
from lossviz.analysis.pictures.number_charts import against_targets, residuals


def charts_of(
    evaluation: Evaluation, readout: Readout, best: Tempering | None = None
) -> dict[str, Callable[[], Chart]]:
    """Each is made when it is called."""
    charts: dict[str, Callable[[], Chart]] = {}
    if not len(readout.losses):
        return charts
    charts["concentration"] = partial(concentration, evaluation, readout)
    if readout.task is not Task.OTHER and len(readout.class_losses[0]) > 1:
        charts["class_losses"] = partial(class_losses, evaluation, readout)
    if readout.task is Task.NUMBERS:
        charts["scatter"] = partial(against_targets, evaluation, readout)
        charts["residuals"] = partial(residuals, evaluation, readout)
    if readout.answers:
        charts["confusion"] = partial(confusion, evaluation.scene.labels, readout, readout.answers)
        if readout.calibration[0].any():
            charts["calibration"] = partial(calibration, readout, readout.answers, best)
    return charts
