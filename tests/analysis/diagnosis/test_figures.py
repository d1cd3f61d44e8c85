import numpy as np
import pytest

import lossviz
from lossviz.analysis.diagnosis.tokens import is_text, tokens_of
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.explain.diagnosing import diagnosis_of
from lossviz.analysis.explain.headline import standouts, statistics
from lossviz.analysis.pictures.chart import Region
from lossviz.analysis.pictures.charts import charts_of
from lossviz.analysis.pictures.class_charts import calibration_curve, confusion_counts
from lossviz.losses.catalogue import LOSSES
from lossviz.losses.numerics import quietly
from lossviz.text.numbers import percent
from tests.cases import assert_close, evaluation_of, random_scene, reference, scene_of

DIGITS = reference("digits_figures")
LOGITS, TARGETS = np.array(DIGITS["logits"]), np.array(DIGITS["targets"])


def test_the_figures_equal_scikit_learns():
    found = diagnosis_of(evaluation_of("cross_entropy", LOGITS, TARGETS))
    readout = found.readout
    assert_close(readout.losses.mean(), DIGITS["log_loss"])
    assert_close(readout.accuracy, DIGITS["accuracy"])
    assert_close(found.guess.value, DIGITS["prior_log_loss"])
    assert confusion_counts(readout, readout.answers)[2].tolist() == DIGITS["confusion"]
    assert_close(calibration_curve(readout), DIGITS["calibration"])
    counts, totals = readout.class_losses
    assert_close(totals / counts, DIGITS["class_means"])
    shown = {each.name: each.text for each in statistics(found)}
    assert shown["perplexity"] == f"{np.exp(DIGITS['log_loss']):.2f}"


def test_the_best_temperature_undoes_a_sharpening():
    random = np.random.default_rng(0)
    logits = 2 * random.normal(size=(4000, 5))
    labels = (logits + random.gumbel(size=logits.shape)).argmax(axis=1)
    assert all(
        not each.fix
        for each in standouts(diagnosis_of(evaluation_of("cross_entropy", logits, labels)))
    )
    found = diagnosis_of(evaluation_of("cross_entropy", 1.8 * logits, labels))
    assert found.tempering.temperature == pytest.approx(1.8, abs=0.11)
    remark = standouts(found)[-1]
    assert "over-confident" in remark.text
    assert_close(Evaluation(remark.fix.edit(found.evaluation.scene)).value, found.tempering.value)


@pytest.mark.parametrize(
    ("loss", "predictions", "targets", "baseline"),
    [
        ("mse", [0, 0, 0, 0], [1, 2, 3, 10], np.var([1, 2, 3, 10])),
        ("l1", [0, 0, 0], [1, 2, 9], 8 / 3),
        ("bce", [0.5] * 4, [1, 0, 0, 0], -(np.log(0.25) + 3 * np.log(0.75)) / 4),
        ("cross_entropy", np.zeros((4, 3)), [0, 1, -100, 2], np.log(3)),
    ],
)
def test_the_baseline_is_the_best_constants_loss(loss, predictions, targets, baseline):
    assert lossviz.evaluate(loss, predictions, targets).baseline == pytest.approx(baseline)


def test_row_losses_are_shaped_like_the_labels():
    logits, labels = LOGITS.reshape(4, 30, 10), TARGETS.reshape(4, 30)
    result = lossviz.evaluate("cross_entropy", logits, labels)
    assert_close(
        result.row_losses, lossviz.evaluate("cross_entropy", logits, labels, reduction="none").value
    )
    assert lossviz.evaluate("rmse", [1, 2], [0, 0]).row_losses is None


def test_the_report_has_the_pages_findings():
    result = lossviz.evaluate(
        "cross_entropy", LOGITS, TARGETS, row_names=[f"s{n}" for n in range(120)]
    )
    lines, worst = str(result).splitlines(), int(result.row_losses.argmax())
    assert f"Accuracy {100 * DIGITS['accuracy']:.1f}%" in lines[3]
    assert f"Guessing by class frequency {DIGITS['prior_log_loss']:.4f}" in lines[3]
    assert any(line.startswith(f"Worst row 1: s{worst}, target {TARGETS[worst]}") for line in lines)
    found = diagnosis_of(evaluation_of("cross_entropy", LOGITS, TARGETS))
    assert f"Finding: {standouts(found)[0].text}" in lines


def test_one_outlier_stands_out():
    found = diagnosis_of(evaluation_of("mse", [*np.arange(19) + 1, 28], np.arange(20)))
    assert [each.text for each in standouts(found)] == ["1 row makes 81% of the loss."]


@pytest.mark.parametrize("loss", LOSSES)
@quietly
def test_every_loss_has_charts_whose_picks_cover_its_rows(loss):
    evaluation = Evaluation(random_scene(loss, (40, 4)))
    readout = diagnosis_of(evaluation).readout
    charts = {name: make() for name, make in charts_of(evaluation, readout).items()}
    for name in charts.keys() - {"class_losses", "confusion", "calibration"}:
        pane = charts[name].pane
        assert (
            charts[name].pick(Region(pane.x.span, pane.y.span)).rows == readout.is_counted
        ).all()
    assert "concentration" in charts


def test_many_classes_show_the_costliest_and_the_rest():
    labels = np.arange(600) % 200
    logits = 9 * np.eye(200)[np.where(labels == 150, 3, labels)]
    readout = diagnosis_of(evaluation_of("cross_entropy", logits, labels)).readout
    shown, _, counts = confusion_counts(readout, readout.answers)
    assert (shown[0], counts[0, 0], counts[0].sum(), counts.sum()) == (150, 0, 3, 600)


@pytest.mark.parametrize(
    ("names", "text"),
    [
        (["Ġun", "happy", "Ġcat", "Ċ"], "unhappy cat\\n"),
        (["un", "##happy", "cat", "[SEP]"], "unhappy cat [SEP]"),
        (["猫", "在", "这", "里"], "猫在这里"),
    ],
)
def test_tokens_read_as_text(names, text):
    scene = scene_of("cross_entropy", np.zeros((1, 4, 5)), [[0, 1, 2, 3]], row_names=[names])
    assert is_text(scene)
    assert "".join(map("".join, tokens_of(scene, range(4)))) == text


@pytest.mark.parametrize(
    ("share", "decimals", "text"),
    [(0.5, 0, "50%"), (0.0004, 0, "0.04%"), (0.99996, 1, "99.996%"), (1, 1, "100%")],
)
def test_a_share_never_passes_for_none_or_all(share, decimals, text):
    assert percent(share, decimals) == text


def test_a_smoothed_loss_passes_no_verdict_on_confidence():
    logits = 9 * np.eye(10)[TARGETS] + LOGITS / 10
    found = diagnosis_of(evaluation_of("cross_entropy", logits, TARGETS, label_smoothing=0.1))
    assert standouts(found)[-1].text.startswith("A temperature of")
