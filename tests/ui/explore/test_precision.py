import numpy as np


def marked(app):
    grids = app["working"].blocks[:-1]
    return [grid.title for grid in grids if any(c.is_faulty for row in grid.cells for c in row)]


def test_the_working_overflows_in_float16_and_the_loss_does_not(launch):
    app = launch("mse", np.float16([300, 10]), [0, 0], size=(1920, 1080))
    app.show_working()
    assert app["own_dtype"].text() == "Your tables came in float16."
    assert (app["working"].blocks[-1].result, marked(app)) == ("= 45050.0000", [])
    app.click("precision", "float16")
    total = app["working"].blocks[-1]
    assert (total.result, app.loss) == ("= ∞", "45050.0000")
    assert total.harm == f"float16 overflows at “{marked(app)[0]}”"
    app.trigger("undo")
    assert marked(app) == []


def test_softmax_without_subtracting_the_largest_gives_nan(launch):
    app = launch("cross_entropy", [[1000, 999]], [0], size=(1920, 1080))
    app.show_working()
    assert app["working"].blocks[-1].result == "= 0.3133"
    app.click("subtract_largest")
    assert (app["working"].blocks[-1].result, marked(app)[0]) == ("= NaN", "exp")
