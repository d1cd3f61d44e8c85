from zipfile import ZipFile

from lossviz.ui.widgets.maths import INKS, stored_name, typeset_svg
from tests.formulas import usual_formulas
from tests.messages import RESOURCES


def test_exactly_the_usual_formulas_ship_ready():
    """If not, run `python -m tests.formulas`."""
    with ZipFile(RESOURCES / "formulas.zip") as archive:
        assert set(archive.namelist()) == {stored_name(*each) for each in usual_formulas()}


def test_any_other_formula_is_set_when_it_is_needed_in_the_themes_colour():
    svg = typeset_svg(r"\sqrt{q_{17}}", ("#123456",)).decode()
    assert ("#123456" in svg, INKS[0] in svg) == (True, False)
