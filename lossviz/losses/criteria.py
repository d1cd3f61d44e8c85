"""The loss that a caller means by a name, or by one of PyTorch's modules or functions.

Those are known by their names and attributes, so PyTorch is never imported.
"""

from typing import Any

from lossviz.losses.base import Loss
from lossviz.losses.catalogue import LOSSES
from lossviz.losses.distributions import KullbackLeibler
from lossviz.losses.search import loss_called
from lossviz.losses.similarity import Triplet
from lossviz.text.errors import InputError
from lossviz.text.message import Message

Criterion = tuple[type[Loss], dict[str, Any]]
_MODULES, _FUNCTIONS = "torch.nn.modules.loss", "torch.nn.functional"
_PAIRWISE_DISTANCE = "torch.nn.modules.distance.PairwiseDistance"
_BY_FUNCTION = {loss.torch_function(): loss for loss in LOSSES.values() if loss.torch_function()}
_BY_MODULE = {alias: loss for loss in _BY_FUNCTION.values() for alias in loss.aliases.split()}
_BY_FUNCTION["triplet_margin_with_distance_loss"] = Triplet
_BY_MODULE["TripletMarginWithDistanceLoss"] = Triplet


def read_criterion(criterion: Any) -> Criterion:
    """With the options that it brings."""
    if not callable(criterion):
        return loss_called(criterion)
    name = getattr(criterion, "__name__", type(criterion).__name__)
    if getattr(criterion, "__module__", "") == _FUNCTIONS and name in _BY_FUNCTION:
        return _with_pytorchs_defaults(_BY_FUNCTION[name])
    own = criterion if isinstance(criterion, type) else type(criterion)
    bases = (each for each in own.__mro__ if each.__module__ == _MODULES)
    base = next((each for each in bases if each.__name__ in _BY_MODULE), None)
    if base and own is not criterion and _computes_as(criterion, base):
        return _with_own_options(criterion, _BY_MODULE[base.__name__], name)
    if base is criterion:  # its brackets were left off
        return _with_pytorchs_defaults(_BY_MODULE[name])
    raise _unknown(name)


def _with_pytorchs_defaults(loss: type[Loss]) -> Criterion:
    return loss, {"reduction": "mean"} if loss is KullbackLeibler else {}


def _computes_as(module: Any, base: type) -> bool:
    is_inherited = (
        getattr(type(module), method, None) is getattr(base, method, None)
        for method in ("forward", "__call__")
    )
    return all(is_inherited) and "forward" not in vars(module)


def _with_own_options(module: Any, loss: type[Loss], name: str) -> Criterion:
    options = {each: getattr(module, each) for each in loss.options() if hasattr(module, each)}
    if (distance := getattr(module, "distance_function", None)) is not None:
        if f"{type(distance).__module__}.{type(distance).__name__}" != _PAIRWISE_DISTANCE:
            raise _unknown(name)
        options |= {"p": distance.norm, "eps": distance.eps}
    # Only what differs counts as set, so the window folds the rest away.
    return loss, {
        each: value
        for each, value in options.items()
        if hasattr(value, "shape") or value != getattr(loss, each)
    }


def _unknown(name: str) -> InputError:
    message = Message(
        "lossviz cannot read the code of {name}. Give one of the PyTorch losses that it"
        ' supports, or type the formula: "custom", with formula="abs(p - y)**1.5".'
    )
    return InputError(message.filled(name=name))
