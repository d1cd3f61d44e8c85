import pytest

from tests.ui.legibility import faults

# 1920 × 1080 at scale 2, less a title bar.
SIZE = (960, 516)


@pytest.mark.parametrize("page", ["explore", "compare", "models", "train", "lessons", "diagnose"])
def test_every_page_fits_a_screen_at_scale_2(launch, page):
    app = launch(size=SIZE)
    app.trigger("compare" if page == "models" else page)
    if page == "models":
        app.click("compare_tabs", "Models")
    app.rest()
    assert app.window.size().toTuple() == SIZE
    assert [
        each for each in faults(app.window, 0) if each.startswith(("overlap", "squeezed"))
    ] == []
