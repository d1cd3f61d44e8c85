import pytest

from lossviz.losses.catalogue import LOSSES
from lossviz.losses.search import found, loss_called
from lossviz.text import language
from lossviz.text.errors import InputError


@pytest.fixture(autouse=True, params=language.LANGUAGES)
def in_each_language(request):
    language.use(request.param)
    yield
    language.use("en")


def names(query):
    return [loss.name for loss in found(query)]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("CELoss", "cross_entropy"),
        ("CELo", "cross_entropy"),
        ("CE loss function", "cross_entropy"),
        ("nn.BCELoss()", "bce"),
        ("F.binary_cross_entropy", "bce"),
        ("MAELoss", "l1"),
        ("KLLoss", "kl_div"),
        ("KDLoss", "distillation"),
        ("GIoULoss", "iou"),
        ("FocalLoss", "focal"),
        ("log loss", "categorical_cross_entropy"),
        ("log cosh", "log_cosh"),
        ("交叉熵损失函数", "cross_entropy"),
        ("均方误差", "mse"),
        ("均方根", "rmse"),
        ("泊松", "poisson_nll"),
        ("KL散度", "kl_div"),
        ("蒸馏", "distillation"),
        ("交并比", "iou"),
        ("多分类", "cross_entropy"),
        ("间隔", "margin_ranking"),
    ],
)
def test_the_most_fitting_loss_is_first(query, first):
    assert names(query)[0] == first


def test_a_task_finds_its_losses_and_no_others():
    assert names("二值交叉熵") == ["bce", "bce_with_logits"]
    assert names("二分类") == ["bce_with_logits", "bce", "focal", "hinge", "soft_margin"]
    assert names("回归")[:3] == names("regression")[:3] == ["mse", "l1", "huber"]
    assert "cross_entropy" not in names("回归")
    assert "dice" not in names("CELoss")
    assert names("no such thing") == []
    assert names("") == names("loss") == list(LOSSES)


def test_each_loss_is_found_by_its_own_names():
    for name, loss in LOSSES.items():
        assert loss_called(name)[0].name == names(name)[0] == names(str(loss.title))[0] == name


@pytest.mark.parametrize("query", ["二分类", "regression", "loss"])
def test_a_task_names_no_one_loss(query):
    with pytest.raises(InputError, match=repr(query)):
        loss_called(query)
