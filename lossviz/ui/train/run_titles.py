"""What tells the runs of a race apart, in a few words each."""

from collections.abc import Callable, Sequence

from lossviz.analysis.training.learner import offered_options
from lossviz.analysis.training.network import HIDDEN_ACTIVATIONS
from lossviz.analysis.training.optimisers import OPTIMISERS
from lossviz.losses.activations import activation_named
from lossviz.losses.catalogue import LOSSES
from lossviz.losses.options import Choice
from lossviz.scene.entry import option_text
from lossviz.scene.pages import Run
from lossviz.text.message import tr
from lossviz.ui.widgets.controls import short_title


def run_titles(runs: Sequence[Run]) -> list[str]:
    """The activation and the rate are named only where nothing else differs."""
    parts: list[list[str]] = [[] for _ in runs]
    aspects: list[Callable[[Run], str]] = [_loss, _options, _layers, _units, _optimiser, _batch]
    for aspect in (*aspects, _decay, _activation, _rate):
        texts = list(map(aspect, runs))
        is_needed = aspect not in (_activation, _rate) or len(set(map(tuple, parts))) < len(runs)
        if len(set(texts) - ({""} if aspect is _units else set())) > 1 and is_needed:
            parts = [[*own, text] if text else own for own, text in zip(parts, texts, strict=True)]
    return [", ".join(own) or _loss(run) for own, run in zip(parts, runs, strict=True)]


def _loss(run: Run) -> str:
    return short_title(LOSSES[run.loss].title)


def _options(run: Run) -> str:
    """Those that were set."""
    texts = []
    for option in offered_options(run.loss).values():
        if option.key in run.options:
            value = run.options[option.key]
            choice = option.choices.get(value) if isinstance(option, Choice) else None
            texts.append(
                tr("{name}: {value}", name=option.label, value=choice or option_text(value))
            )
    return ", ".join(texts)


def _layers(run: Run) -> str:
    layers = " → ".join(map(str, run.hidden))
    return tr("hidden {layers}", layers=layers) if layers else tr("no hidden layer")


def _units(run: Run) -> str:
    return HIDDEN_ACTIVATIONS[run.hidden_activation].title if run.hidden else ""


def _optimiser(run: Run) -> str:
    return str(OPTIMISERS[run.optimizer].title)


def _batch(run: Run) -> str:
    return tr("batches of {size}", size=run.batch_size) if run.batch_size else tr("full batch")


def _decay(run: Run) -> str:
    return tr("weight decay {decay:g}", decay=run.weight_decay)


def _activation(run: Run) -> str:
    return str(activation_named(run.activation).title) if run.activation else tr("no activation")


def _rate(run: Run) -> str:
    return tr("rate {rate:g}", rate=run.rate)
