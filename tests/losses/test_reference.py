import pytest

import lossviz
from tests.cases import assert_close, case_id, reference, tables_of


@pytest.mark.parametrize("case", reference("worked_examples") + reference("losses"), ids=case_id)
def test_value_and_gradient_equal_pytorchs(case):
    result = lossviz.evaluate(case["loss"], *tables_of(case), **case["options"])
    assert_close(result.value, case["value"])
    assert_close(result.gradient, case["gradient"])
