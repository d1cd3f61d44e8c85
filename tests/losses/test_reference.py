import pytest

import lossviz
from tests.cases import assert_close, case_id, reference, tables_of

CASES = reference("worked_examples") + reference("losses") + reference("more_losses")


@pytest.mark.parametrize("case", [case for case in CASES if "error" in case], ids=case_id)
def test_what_has_no_value_is_refused(case):
    with pytest.raises(lossviz.InputError, match=case["error"]):
        lossviz.evaluate(case["loss"], *tables_of(case), **case["options"])


@pytest.mark.parametrize("case", [case for case in CASES if "value" in case], ids=case_id)
def test_value_and_gradient_equal_pytorchs(case):
    result = lossviz.evaluate(case["loss"], *tables_of(case), **case["options"])
    assert_close(result.value, case["value"])
    assert_close(result.gradient, case["gradient"])
    if "gradients" in case:
        for ours, theirs in zip(result.gradients, case["gradients"], strict=True):
            assert_close(ours, theirs)
