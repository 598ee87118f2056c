import pickle
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import check_estimator

import gsc
from support import SMALL, Array, group_code, objective, problem

X, D = problem()


@pytest.mark.parametrize(
    "estimator",
    [gsc.SparseCoder(), gsc.DictionaryLearning(), gsc.VocabularyTree(), gsc.ImageFeatures()],
    ids=repr,
)
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_scikit_learns_checks_pass(estimator: Any) -> None:
    check_estimator(estimator)


def planted(count: int = 40) -> tuple[list[Array], Array, Array]:
    """Groups of various sizes, their classes, and 6 words. A class's groups use 2 of the words."""
    random = np.random.default_rng(2)
    words = np.linalg.qr(random.normal(size=(10, 6)))[0].T
    classes = np.arange(count) % 3
    groups = []
    for label in classes:
        rows = random.integers(20, 30)
        used = words[2 * label + random.integers(2, size=rows)]
        groups.append(random.uniform(1, 2, (rows, 1)) * used + random.normal(0, 0.02, (rows, 10)))
    return groups, classes, words


def test_a_matrix_in_a_list_becomes_its_codes_norms() -> None:
    coder = gsc.SparseCoder(D, alpha=2, gap=1e-5)
    groups = [X[:20], X[:0], X[20:]]
    truth = [np.linalg.norm(group_code(group, D, 2), axis=0) for group in groups]
    assert_allclose(coder.transform(groups), truth, atol=0.02)
    assert_array_equal(coder.transform(X.reshape(3, 20, 12))[0], coder.transform(groups)[0])


def test_rows_stand_alone_unless_groups_are_given() -> None:
    coder = gsc.SparseCoder(D, alpha=0.5, gap=1e-6)
    truth = np.vstack([group_code(row[None], D, 0.5) for row in X[:5]])
    assert_allclose(coder.fit_transform(X[:5]), truth, atol=0.01)
    assert_allclose(coder.fit_transform(X, groups=[7] * 60), group_code(X, D, 0.5), atol=0.02)


def test_every_interface_has_one_default_alpha() -> None:
    rows, one_group = X / 1000, [0] * 60
    learner = gsc.DictionaryLearning(8, random_state=0).fit(rows, groups=one_group)
    words = learner.components_
    truth = gsc.sparse_encode(rows, words)
    assert truth.any(axis=1).mean() > 0.9
    assert_array_equal(learner.transform(rows, one_group), truth)
    coder = gsc.SparseCoder(words)
    assert_array_equal(coder.transform(rows, one_group), truth)
    assert_allclose(coder.transform([X, X[:0], rows])[2], np.linalg.norm(truth, axis=0), rtol=1e-3)
    assert_array_equal(coder.transform(rows)[:9], gsc.sparse_encode(rows[:9], words, method="l1"))


@pytest.mark.parametrize("coder", [gsc.SparseCoder(D), gsc.DictionaryLearning(4)], ids=repr)
def test_groups_that_reach_fit_must_reach_transform(coder: Any) -> None:
    groups = np.arange(60) // 10
    pipeline = make_pipeline(coder, LinearSVC())
    pipeline.fit(X, groups % 2, **{f"{pipeline.steps[0][0]}__groups": groups})
    with pytest.raises(ValueError, match="fit had groups"):
        pipeline.predict(X)
    with pytest.raises(ValueError, match="fit had groups"):
        coder.fit([X[:30], X[30:]]).transform(X)
    assert coder.fit(X).transform(X).any()
    assert coder.set_params(method="l1").fit(X, groups=groups).transform(X).any()


def test_a_coder_uses_its_present_dictionary_and_parameters() -> None:
    coder, words = gsc.SparseCoder(alpha=0.1), D[:9].copy()
    with pytest.raises(NotFittedError):
        coder.get_feature_names_out()
    coder.fit(X).set_params(dictionary=words, alpha=0.3)
    assert_array_equal(coder.transform(X), gsc.sparse_encode(X, D[:9], 0.3, "l1"))
    assert len(coder.fit(X).get_feature_names_out()) == 9
    words[:] = D[9:18]
    assert_array_equal(coder.transform(X), gsc.sparse_encode(X, D[9:18], 0.3, "l1"))
    with pytest.raises(NotFittedError):
        coder.set_params(dictionary=None).transform(X)


@pytest.mark.parametrize(
    "estimator", [gsc.DictionaryLearning(4), gsc.VocabularyTree(2), gsc.ImageFeatures()], ids=repr
)
def test_no_parameter_is_ignored_after_fit(estimator: Any, paths: list[Path]) -> None:
    images = isinstance(estimator, gsc.ImageFeatures)
    data = paths[::5] if images else X
    if images:
        estimator.set_params(overrides=dict(SMALL))
    truth = estimator.fit_transform(data)
    for name, value in estimator.get_params(deep=False).items():
        if name not in ("scale_alpha", "sparse_output"):  # for which anything is true or false
            estimator.set_params(**{name: {"seed": 5} if name == "overrides" else "other"})
            with pytest.raises((TypeError, ValueError), match=name):
                estimator.transform(data)
            estimator.set_params(**{name: value})
    assert_array_equal(estimator.transform(data), truth)


def test_an_item_that_is_none_is_named() -> None:
    with pytest.raises(TypeError, match=r"X\[0\] must hold real numbers, not None"):
        gsc.SparseCoder(D).transform([None, X])


@pytest.mark.parametrize("method", ["l1l2", "l1"])
def test_learning_finds_planted_words_on_any_threads(method: str) -> None:
    groups, _, words = planted()
    one, two = (
        gsc.DictionaryLearning(6, alpha=0.3, method=method, random_state=0, n_jobs=jobs).fit(groups)
        for jobs in (1, 2)
    )
    assert (words @ one.components_.T).max(axis=1).min() > 0.99
    assert_array_equal(one.components_, two.components_)


def test_the_recorded_objective_is_equation_8() -> None:
    learner = gsc.DictionaryLearning(init=D, alpha=0.5, gamma=0.05, max_iter=1, gap=1e-6).fit([X])
    words = learner.components_
    penalty = 0.05 * np.linalg.norm(words, axis=1).sum()
    A = group_code(X, D, 0.5)
    truth = objective(X, words, A[:, A.any(axis=0)], 0.5, 2) + penalty
    assert learner.objective_ == pytest.approx([truth], rel=1e-3)


def test_gamma_drops_words() -> None:
    learner = gsc.DictionaryLearning(30, alpha=0.3, gamma=3, init="random", random_state=0)
    vectors = learner.fit_transform(planted()[0])
    assert 6 <= vectors.shape[1] < 30
    assert len(learner.get_feature_names_out()) == vectors.shape[1]


def test_a_tree_counts_the_rows_at_each_leaf() -> None:
    corners = np.array([[0, 0], [0, 3], [50, 0], [50, 3]])
    rows = np.repeat(corners, [5, 6, 7, 8], axis=0)
    tree = gsc.VocabularyTree(2, 2, random_state=0).fit(rows)
    assert_allclose(tree.transform(rows) @ tree.components_, rows)
    assert sorted(tree.transform([rows])[0]) == [5, 6, 7, 8]


def test_a_grid_search_over_groups_runs_in_worker_processes() -> None:
    groups, classes, _ = planted()
    pipeline = make_pipeline(gsc.DictionaryLearning(6, random_state=0), LinearSVC())
    grid = {"dictionarylearning__alpha": [0.3, 1.0]}
    search = GridSearchCV(pipeline, grid, cv=2, n_jobs=2, error_score="raise")
    search.fit(groups[:30], classes[:30])
    assert_array_equal(pickle.loads(pickle.dumps(search)).predict(groups[30:]), classes[30:])


@pytest.mark.parametrize(
    ("estimator", "data", "cause"),
    [
        (gsc.SparseCoder(D.T), X, "12 columns, but the dictionary has 25"),
        (gsc.SparseCoder(D), [X, X[:, 1:]], r"X\[1\] has 11 columns"),
        (gsc.SparseCoder(D), [X[0], X], r"X\[0\] must have 2 dimensions"),
        (gsc.SparseCoder(D), [[], X.tolist()], r"X\[0\] must have 2 dimensions"),
        (gsc.SparseCoder(D), [[[1, 2], [3]], X], r"X\[0\] is not a rectangular"),
        (gsc.SparseCoder(D, nonzeros=3), X, "would ignore it"),
        (gsc.SparseCoder(D), [X, X * np.nan], "NaN"),
        (gsc.DictionaryLearning(4, alpha=1e6), X, "no word: lower alpha"),
        (gsc.DictionaryLearning(4, method="omp"), X, "method must be one of"),
        (gsc.DictionaryLearning(0), X, "n_components must be from 1"),
        (gsc.DictionaryLearning(4), [X[:0]], "no descriptors"),
        (gsc.VocabularyTree(1), X, "branching must be from 2"),
    ],
)
def test_bad_input_raises_its_cause(estimator: Any, data: Any, cause: str) -> None:
    with pytest.raises(ValueError, match=cause):
        estimator.fit_transform(data)


@pytest.mark.parametrize(
    "coder", [gsc.SparseCoder(D), gsc.DictionaryLearning(9), gsc.VocabularyTree(3, 2)], ids=repr
)
def test_coders_give_sparse_codes_and_take_them_back(coder: Any) -> None:
    groups = [X[:20], X[:0], X[20:]]
    codes, vectors = coder.fit_transform(X), coder.transform(groups)
    sparse = coder.set_params(sparse_output=True, n_jobs=2).transform(X)
    assert_array_equal(sparse.toarray(), codes)
    assert_array_equal(coder.transform(groups).toarray(), vectors)
    for form in (codes, sparse):
        assert_allclose(coder.inverse_transform(form), codes @ coder.components_, atol=1e-5)
    assert np.linalg.norm(X - coder.inverse_transform(sparse)) < 0.9 * np.linalg.norm(X)
    with pytest.raises(ValueError, match="2 columns, but there are"):
        coder.inverse_transform(codes[:, :2])


def test_an_rbf_code_has_no_inverse() -> None:
    with pytest.raises(ValueError, match="feature space"):
        gsc.SparseCoder(D, mercer="rbf").inverse_transform(np.ones((1, 25)))


def test_a_grid_search_sets_any_key(paths: list[Path]) -> None:
    features = gsc.ImageFeatures(overrides=SMALL, alpha=0.1)
    grid = {"gamma": [1e-6], "coding.lambda": [0.03], "tree__depth": [1], "seed": [4]}
    search = GridSearchCV(
        make_pipeline(features, LinearSVC()),
        {f"imagefeatures__{name}": values for name, values in grid.items()},
        cv=2,
        error_score="raise",
    )
    best = search.fit(paths[::5], [path.parent.name for path in paths[::5]]).best_estimator_[0]
    keys = ("dictionary.gamma", "coding.lambda", "tree.depth", "seed", "tree.branching")
    assert [best.model_.config[key] for key in keys] == [1e-6, 0.03, 1, 4, 3]
    assert (best.get_params()["tree__depth"], SMALL["tree.depth"]) == (1, 2)
    with pytest.raises(NotFittedError):
        best.set_params(tree__depth=2).transform(paths[:1])
    with pytest.raises(ValueError, match="Invalid parameter 'alpah'"):
        best.set_params(alpah=1)


def test_pickles_of_release_0_2_are_understood(trained: gsc.Results, paths: list[Path]) -> None:
    """They name these places, and lack the later parameters."""
    features = pickle.loads(b"cgsc._estimators\nImageFeatures\n.")()
    read_model = pickle.loads(b"cgsc._images\n_model_from_files\n.")
    features.model_ = read_model({f.name: f.read_bytes() for f in trained.folder.glob("model/*")})
    coder = gsc.SparseCoder(D)
    del features.gamma, coder.sparse_output
    assert_array_equal(features.transform(paths[:1]), gsc.Model.load(trained).transform(paths[:1]))
    assert_array_equal(coder.transform(X), clone(coder).transform(X))
    assert clone(features).gamma is None
