import json
import pickle

import numpy as np
import pandas as pd
import pytest
from conftest import python
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.datasets import load_wine
from sklearn.exceptions import NotFittedError
from sklearn.metrics import r2_score
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import kiln

SMALL = {"blocks": 1, "hidden": 8, "oscillators": 8, "rate": 0.01, "iterations": 200, "threads": 1}


def logic(**parameters):
    return kiln.LogicClassifier(**{"gates": 240, "iterations": 200, "threads": 1} | parameters)


def waves(cases, seed):
    random = np.random.default_rng(seed)
    pitch = random.uniform(0.2, 1.2, cases)
    return np.sin(pitch[:, None] * np.arange(32) + random.uniform(0, 7, (cases, 1))), pitch


def test_a_pipeline_is_cross_validated():
    scores = cross_val_score(make_pipeline(StandardScaler(), logic()), *load_wine(return_X_y=True), cv=3)
    assert scores.mean() > 0.8


def test_a_search_runs_in_other_processes():
    search = GridSearchCV(logic(), {"iterations": [1, 200]}, cv=2, n_jobs=2, scoring="neg_log_loss")
    assert search.fit(*load_wine(return_X_y=True)).best_params_ == {"iterations": 200}


@pytest.mark.parametrize("channels", [(), (2,)])
def test_linoss_classifies(channels):
    def shaped(x):
        return np.stack([np.zeros_like(x), x], -1) if channels else x

    (x, pitch), (new, truth) = waves(200, 0), waves(100, 1)
    classifier = kiln.LinOSSClassifier(**SMALL).fit(shaped(x), np.where(pitch > 0.7, "high", "low"))
    assert classifier.score(shaped(new), np.where(truth > 0.7, "high", "low")) > 0.85


def test_linoss_regresses():
    (x, pitch), (new, truth) = waves(200, 0), waves(100, 1)
    regressor = kiln.LinOSSRegressor(**SMALL).fit(x, 1000 + pitch)
    weights = np.arange(100)
    score = regressor.score(new, 1000 + truth, weights)
    assert score > 0.8 and score == pytest.approx(r2_score(1000 + truth, regressor.predict(new), sample_weight=weights))


@pytest.mark.parametrize("kind", [kiln.LogicClassifier, kiln.LinOSSClassifier, kiln.LinOSSRegressor])
def test_the_conventions(kind):
    x, pitch = waves(30, 0)
    y = pitch if kind is kiln.LinOSSRegressor else pitch > 0.7
    estimator = kind(iterations=3, settings={"train.weight_decay": 0.1})
    assert repr(estimator) == kind.__name__ + "(iterations=3, settings={'train.weight_decay': 0.1})"
    assert is_regressor(estimator) == (kind is kiln.LinOSSRegressor) != is_classifier(estimator)
    with pytest.raises(NotFittedError) as caught:
        estimator.predict(x)
    assert isinstance(caught.value, kiln.Error)

    assert estimator.fit(x, y) is estimator and estimator.n_features_in_ == 32
    copy = clone(estimator)
    assert copy.get_params() == estimator.get_params() and not hasattr(copy, "model_")
    np.testing.assert_array_equal(copy.fit(x, y).metrics_["loss"], estimator.metrics_["loss"])
    assert any(copy.set_params(random_state=2).fit(x, y).metrics_["loss"] != estimator.metrics_["loss"])
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(estimator)).predict(x), estimator.predict(x))
    with pytest.raises(kiln.Error, match="X has 31 features"):
        estimator.predict(x[:, 1:])
    with pytest.raises(kiln.Error, match="no parameter depth"):
        estimator.set_params(depth=1)


@pytest.mark.parametrize(
    "names", [[10, 9, -1], [True, False], [2.0, 1.0], ["b", "a b"], ["1", "1.0", "", "?", " x"], [2**62, 2**62 + 1]]
)
@pytest.mark.parametrize("form", [np.asarray, pd.DataFrame])
def test_any_labels_come_back(names, form):
    places = np.arange(40) % len(names)
    x, y = form(np.eye(len(names))[places]), np.array(names)[places]
    classifier = logic(gates=100, iterations=100).fit(x, y)
    assert classifier.predict(x).dtype == y.dtype and classifier.score(x, y) == 1
    np.testing.assert_array_equal(classifier.classes_[classifier.predict_proba(x).argmax(1)], y)


@pytest.mark.parametrize("form", [np.asarray, lambda x: pd.DataFrame(x, columns=["time", "label", "id"])])
def test_every_row_and_column_is_used(form):
    """Kiln's own reading would take these for a time, the labels and a counter."""
    x = np.stack([np.arange(64), np.arange(64) % 2, np.arange(64) + 5], 1)
    classifier = logic().fit(form(x), x[:, 0] >= 32)
    assert len(json.loads(classifier.model_.metadata["schema"])["columns"]) == 3
    assert "64 cases to train" in classifier.notes_[0] and classifier.score(form(x), x[:, 0] >= 32) == 1


def test_a_frames_columns_are_matched_by_name():
    x, y = load_wine(return_X_y=True, as_frame=True)
    x = x.assign(cellar=np.where(y == 0, "north", "south"))
    classifier = logic(iterations=30).fit(x, y)
    assert list(classifier.feature_names_in_) == list(x.columns)
    wanted = classifier.predict_proba(x)
    np.testing.assert_array_equal(classifier.predict_proba(x.iloc[:, ::-1]), wanted)
    np.testing.assert_array_equal(classifier.predict_proba(x.to_numpy()), wanted)
    with pytest.raises(kiln.Error, match='no column "hue"'):
        classifier.predict(x.rename(columns={"hue": "tint"}))
    assert not hasattr(classifier.fit(x.to_numpy(), y), "feature_names_in_")


@pytest.mark.parametrize(
    "y, message",
    [([0.5, 1, 2, 3], "continuous"), ([1, np.nan, 1, 0], "NaN"), (["a", None, "b", "a"], "missing"), ([0, 1], "has 2")],
)
def test_bad_labels_are_refused(y, message):
    with pytest.raises(kiln.InputError, match=message):
        logic().fit(np.eye(4), y)


def test_numpy_alone_is_needed():
    child = python(
        """
        import sys
        sys.modules.update(dict.fromkeys(["sklearn", "pandas", "scipy", "PIL"]))
        import kiln
        x = [[0, 0], [0, 1], [1, 0], [1, 1]]
        print(kiln.LogicClassifier(gates=100, iterations=200).fit(x, [0, 1, 1, 0]).predict(x))
        print("libQt" in open("/proc/self/maps").read())
        """
    )
    assert child.communicate() == ("[0 1 1 0]\nFalse\n", "")
