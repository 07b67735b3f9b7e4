"""What passes between a check and an answer."""

import contextlib
import functools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays, scalar_dtypes
from sklearn import model_selection
from sklearn.model_selection import ParameterGrid as Grid

from labcheck import expect, expect_close, expect_share, plain
from labcheck.outcomes import Outcome
from labcheck.proxy import AnswerError, Impl, in_process
from labcheck.shortcuts import shortcuts_used
from labkit.grading.scoring import score

seeded = settings(max_examples=100, derandomize=True, database=None, deadline=None)
atoms = st.none() | st.booleans() | st.integers() | st.floats() | st.text()
numeric = scalar_dtypes().filter(lambda dtype: dtype.kind in "biuf" and dtype.isnative)
values = st.recursive(
    atoms | arrays(numeric, st.sampled_from([(), (0,), (3,), (2, 2)])),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.text(), inner),
    max_leaves=8,
)


def calling(answer):
    return Impl(in_process(lambda name: answer)).answer


@seeded
@given(values)
def test_plain_data_comes_back_as_it_was(value):
    assert repr(calling(lambda given: given)(value)) == repr(value)


@pytest.mark.parametrize(
    "message",
    [
        b"\x80\x04N.",
        b"[]",
        b'["array", "O", [1], "AAAAAAAAAAA="]',
        b'["tuple", "value"]',
        b"[" * 10**5,
    ],
    ids=["pickle", "untagged", "pointers", "short", "deep"],
)
def test_a_forged_reply_is_only_a_failure(message):
    with pytest.raises(AnswerError, match="garbled"):
        Impl(lambda request, serve: message).answer()


def test_a_huge_value_is_refused_before_it_is_copied():
    with pytest.raises(plain.TooLarge):
        plain.encode(np.broadcast_to(0.0, 2**40), id)


def test_a_generator_advances_through_calls_and_callbacks():
    rng = np.random.default_rng(3)
    drawn = calling(lambda g, draw: [g.random(), draw(g), g.random()])(rng, lambda g: g.random())
    assert [*drawn, rng.random()] == list(np.random.default_rng(3).random(4))


def test_an_answer_cannot_swallow_a_callbacks_verdict():
    def answer(objective):
        with contextlib.suppress(BaseException):
            objective()
        return 1

    with pytest.raises(AssertionError, match="over budget"):
        calling(answer)(lambda: expect(False, "over budget"))


def test_a_checks_object_shows_only_its_public_methods():
    class Model:
        def __init__(self):
            self.expected = 42

        def predict(self, x):
            return x + 1

    assert calling(lambda model: (model.predict(1), list(vars(model))))(Model()) == (2, ["predict"])


def test_classes_and_closures_are_reached_by_handle():
    class Counter:
        def __init__(self, start):
            self.value = start

        def adder(self):
            return lambda step: self.value + step

    assert calling(Counter)(4).adder()(3) == 7


def test_a_change_in_place_is_seen_but_never_reaches_the_check():
    given = np.zeros(2)
    assert calling(lambda array: array.fill(1)).changes_arguments(given)
    assert not calling(lambda array: array + 1).changes_arguments(given)
    assert not given.any()


@pytest.mark.parametrize("got", [None, "1.0", [1.0], np.nan, np.inf, [[1], [2, 3]], 1.001])
def test_only_the_number_itself_is_close(got):
    with pytest.raises(AssertionError):
        expect_close(got, 1.0)


def test_a_share_fails_only_far_from_its_probability():
    expect_share(560, 1000, 0.5, "")
    with pytest.raises(AssertionError, match=r"62\.0%"):
        expect_share(620, 1000, 0.5, "")


def through_helper():
    return Grid({})


def local_import():
    from sklearn.model_selection import ParameterGrid as Other

    return Other


@pytest.mark.parametrize(
    "answer",
    [
        lambda: Grid({}),
        lambda: model_selection.ParameterGrid({}),
        lambda: getattr(model_selection, "ParameterGrid"),  # noqa: B009
        lambda: through_helper(),
        lambda grid=Grid: grid,
        functools.partial(through_helper),
        functools.cache(through_helper),
        local_import,
        Grid,
    ],
)
def test_a_shortcut_is_found_under_any_name(answer):
    assert shortcuts_used(answer, ["ParameterGrid"]) == ["ParameterGrid"]


def test_a_forbidden_distribution_is_found_under_an_alias():
    from scipy.stats import loguniform as spread

    assert shortcuts_used(lambda: spread(1, 2), ["loguniform"]) == ["loguniform"]


def test_naming_a_shortcut_is_not_using_it():
    def answer():
        """Unlike ParameterGrid."""
        ParameterGrid = model_selection.cross_val_score
        return ParameterGrid

    assert shortcuts_used(answer, ["ParameterGrid"]) == []


@seeded
@given(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=1), st.floats(0.5, 20))
def test_only_passing_everything_earns_full_marks(checks, points):
    outcomes = [Outcome(str(n), passed, core=core) for n, (passed, core) in enumerate(checks)]
    earned = score(outcomes, points)
    assert 0 <= earned <= points
    assert (earned == points) == all(each.passed for each in outcomes)
    core = [each.passed for each in outcomes if each.core]
    assert earned == 0 or not core or any(core)
