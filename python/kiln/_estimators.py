"""Estimators by scikit-learn's conventions. They do not need it, and import it only once it has called them."""

import inspect
import numbers
import sys
import tempfile
from typing import Any, ClassVar, Self

import numpy as np

from kiln._arrays import Columns, named_columns, plain_array, raw_array
from kiln._errors import Error, InputError
from kiln._library import Array, Message
from kiln._model import Model
from kiln._request import Settings, flattened, reading
from kiln._training import train


def _not_fitted(text: str) -> InputError:
    """It is also scikit-learn's own error, for a program that could catch that."""
    theirs = sys.modules.get("sklearn.exceptions")
    kind = type("NotFittedError", (InputError, theirs.NotFittedError), {}) if theirs else InputError
    error: InputError = kind(text)
    return error


def _cases_of(x: Any) -> Columns | Array:
    with reading("x"):
        cases = named_columns(x) or raw_array(x)
    if isinstance(cases, np.ndarray) and cases.ndim not in (2, 3):
        raise InputError(
            f"x: has the shape {cases.shape}, not [cases, columns] or [cases, steps, channels]. Reshape your data."
        )
    return cases


def _targets_of(y: Any) -> Array:
    if y is None:
        raise InputError("y: this estimator requires y to be passed, but the target y is None")
    with reading("y"):
        targets = raw_array(y)
        if targets.ndim == 2 and targets.shape[1] == 1:
            targets = targets[:, 0]
        plain = plain_array(targets)
    if targets.ndim != 1:
        raise InputError(f"y: has the shape {targets.shape}, but there must be one value for each case")
    if plain.dtype.kind == "c":
        raise InputError("y: Complex data not supported")
    if plain.dtype.kind == "f" and not np.isfinite(plain).all():
        raise InputError("y: holds NaN or infinity")
    if targets.dtype.kind == "O" and any(not isinstance(label, str) for label in targets[plain.astype(str) == ""]):
        raise InputError("y: has missing labels")
    return targets


class _Estimator:
    _preset: ClassVar[str]
    _estimator_type: ClassVar[str]

    iterations: int
    batch: int
    rate: float
    validation_share: float
    random_state: int | np.random.RandomState | None
    settings: Settings | None
    device: str
    threads: int | None
    verbose: bool

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **parameters: Any) -> Self:
        known = self.get_params()
        for name, value in parameters.items():
            if name not in known:
                raise InputError(f"{type(self).__name__} has no parameter {name}; it has {', '.join(known)}")
            setattr(self, name, value)
        return self

    def __repr__(self) -> str:
        usual = inspect.signature(type(self)).parameters
        texts = {name: repr(value) for name, value in self.get_params().items()}
        own = (f"{name}={text}" for name, text in texts.items() if text != repr(usual[name].default))
        return f"{type(self).__name__}({', '.join(own)})"

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, RegressorTags, Tags, TargetTags

        classifies = self._estimator_type == "classifier"
        return Tags(
            estimator_type=self._estimator_type,
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags() if classifies else None,
            regressor_tags=None if classifies else RegressorTags(),
            input_tags=InputTags(three_d_array=True, sparse=True, allow_nan=True),
        )

    def _more_tags(self) -> dict[str, bool]:
        """For scikit-learn before 1.6."""
        return {"allow_nan": True, "requires_y": True}

    def _model_settings(self) -> Settings:
        raise NotImplementedError

    def _seed(self) -> Any:
        state = self.random_state
        if state is None:
            return np.random.randint(2**31)
        return state.randint(2**31) if isinstance(state, np.random.RandomState) else state

    def _fit(self, x: Any, targets: Array, goal: str) -> None:
        cases = _cases_of(x)
        settings = {
            **_data_settings(cases, targets),
            "data.goal": goal,
            "data.test_share": 0,
            "data.validation_share": self.validation_share,
            "train.iterations": self.iterations,
            "train.batch": self.batch,
            "train.rate": self.rate,
            "train.seed": self._seed(),
            **self._model_settings(),
            **flattened(self.settings),
        }
        with tempfile.TemporaryDirectory(prefix="kiln-") as folder:
            run = train(
                self._preset, settings, out=folder, progress=self.verbose, device=self.device, threads=self.threads
            )
        if run.error:
            raise Error(f"training diverged: {run.error}; lower the rate")
        self.model_ = Model(run.model._content, None)
        self.metrics_ = run.metrics
        self.notes_ = run.notes
        self.n_features_in_ = len(cases) if isinstance(cases, dict) else cases.shape[1]
        self._shape = (len(cases),) if isinstance(cases, dict) else cases.shape[1:]
        vars(self).pop("feature_names_in_", None)
        if isinstance(cases, dict):
            self.feature_names_in_ = np.array(list(cases), dtype=object)

    def _answers(self, x: Any) -> Message:
        if not self.__sklearn_is_fitted__():
            raise _not_fitted(f"this {type(self).__name__} is not fitted yet; call fit first")
        cases = _cases_of(x)
        names = getattr(self, "feature_names_in_", None)
        if names is None and isinstance(cases, dict):
            cases = {str(number): column for number, column in enumerate(cases.values(), 1)}
        shape = (len(cases),) if isinstance(cases, dict) else cases.shape[1:]
        if len(shape) != len(self._shape):
            raise InputError(f"x: has {len(shape) + 1} axes, but had {len(self._shape) + 1} in fit")
        if len(shape) == 1 and shape != self._shape:
            raise InputError(
                f"X has {shape[0]} features, but {type(self).__name__} is expecting {self._shape[0]} features as input"
            )
        if names is not None and not isinstance(cases, dict):
            cases = dict(zip(names, cases.T))
        return self.model_._answers(cases, None, self.device, self.threads)


def _data_settings(cases: Columns | Array, targets: Array) -> Settings:
    """Each row is a case, and no column is taken for the time or for a count of the rows."""
    if isinstance(cases, np.ndarray) and cases.ndim == 3:
        return {"data.train": cases, "data.train_labels": targets, "data.axes": "steps_first"}
    rows = {"data.cases": "rows", "data.time": "none"}
    if isinstance(cases, np.ndarray):
        return {**rows, "data.train": cases, "data.train_labels": targets, "data.target": "label", "data.keep": "1"}
    target = "label"
    while target in (name.strip() for name in cases):
        target += "_"
    first = next(iter(cases))
    with reading("x"):
        count = len(cases[first])
    if count != len(targets):
        raise InputError(f"y: has {len(targets)} values for the {count} cases of x")
    kept = "1" if ";" in first else first
    return {**rows, "data.train": {**cases, target: targets}, "data.target": target, "data.keep": kept}


def _spellings_of(classes: Array) -> Array:
    """What the model and its exports call the classes: their own names if those are plain, or else their places."""
    own = classes.tolist()
    if all(isinstance(name, str) and name.replace(" ", "_").replace("-", "_").isidentifier() for name in own):
        if all(name == name.strip() and name[0] != "-" for name in own):
            return np.array(own)
    are_whole = all(isinstance(name, numbers.Real) and abs(name) < 1e15 for name in own)
    return np.array([str(int(name) if are_whole else place) for place, name in enumerate(own)])


class _Classifier(_Estimator):
    _estimator_type = "classifier"

    def fit(self, X: Any, y: Any) -> Self:
        labels = _targets_of(y)
        plain = plain_array(labels)
        if plain.dtype.kind == "f" and np.any(plain % 1):
            raise InputError("y: Unknown label type: continuous. A classifier takes whole numbers or words.")
        with reading("y"):
            classes, places = np.unique(labels, return_inverse=True)
        if len(classes) == 1:
            raise InputError("y: has only one class")
        spellings = _spellings_of(classes)
        self._fit(X, spellings[places], "classify")
        self.classes_ = classes
        self._spellings = spellings.tolist()
        return self

    def predict_proba(self, X: Any) -> Array:
        """[cases, classes], in the order of `classes_`."""
        answers = self._answers(X)
        probabilities = np.zeros((len(answers.array("place")), len(self.classes_)))
        probabilities[:, self._places_of(answers)] = answers.array("probabilities")
        return probabilities

    def predict(self, X: Any) -> Array:
        answers = self._answers(X)
        return np.take(self.classes_[self._places_of(answers)], answers.array("place").astype(int))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy."""
        predictions = self.predict(X)
        return float(np.average(predictions == _truth_for(predictions, y), weights=sample_weight))

    def _places_of(self, answers: Message) -> list[int]:
        return [self._spellings.index(name) for name in answers.texts("class")]


def _truth_for(predictions: Array, y: Any) -> Array:
    truth = _targets_of(y)
    if len(truth) != len(predictions):
        raise InputError(f"y: has {len(truth)} values for the {len(predictions)} cases of x")
    return truth


class LogicClassifier(_Classifier):
    """Layers of logic gates, which train soft and answer as a hard circuit. `model_` exports it.

    Each column is cut into at most `levels` levels. `settings` holds any other key of an experiment.
    """

    _preset = "logic_network"

    def __init__(
        self,
        *,
        layers: int = 2,
        gates: int = 1000,
        temperature: float = 10,
        levels: int = 8,
        iterations: int = 1000,
        batch: int = 64,
        rate: float = 0.05,
        validation_share: float = 0,
        random_state: int | np.random.RandomState | None = 1,
        settings: Settings | None = None,
        device: str = "auto",
        threads: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.layers = layers
        self.gates = gates
        self.temperature = temperature
        self.levels = levels
        self.iterations = iterations
        self.batch = batch
        self.rate = rate
        self.validation_share = validation_share
        self.random_state = random_state
        self.settings = settings
        self.device = device
        self.threads = threads
        self.verbose = verbose

    def _model_settings(self) -> Settings:
        if not isinstance(self.layers, numbers.Integral) or not 1 <= self.layers <= 255:
            raise InputError(f"layers: must be a whole number from 1 to 255, not {self.layers!r}")
        layers = [f"logic {self.gates}"] * self.layers + [f"groupsum {self.temperature}"]
        return {"model.layers": layers, "model.levels": self.levels}


class _LinOSS(_Estimator):
    _preset = "linoss"

    def __init__(
        self,
        *,
        method: str = "im",
        blocks: int = 2,
        hidden: int = 32,
        oscillators: int = 32,
        iterations: int = 1500,
        batch: int = 16,
        rate: float = 0.001,
        validation_share: float = 0,
        random_state: int | np.random.RandomState | None = 1,
        settings: Settings | None = None,
        device: str = "auto",
        threads: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.method = method
        self.blocks = blocks
        self.hidden = hidden
        self.oscillators = oscillators
        self.iterations = iterations
        self.batch = batch
        self.rate = rate
        self.validation_share = validation_share
        self.random_state = random_state
        self.settings = settings
        self.device = device
        self.threads = threads
        self.verbose = verbose

    def _model_settings(self) -> Settings:
        return {f"model.{name}": getattr(self, name) for name in ("method", "blocks", "hidden", "oscillators")}


class LinOSSClassifier(_LinOSS, _Classifier):
    """Tells series apart: [cases, steps], or [cases, steps, channels]. `settings` holds any other key."""


class LinOSSRegressor(_LinOSS):
    """A number for each series: [cases, steps], or [cases, steps, channels]. `settings` holds any other key."""

    _estimator_type = "regressor"

    def fit(self, X: Any, y: Any) -> Self:
        with reading("y"):
            targets = _targets_of(y).astype(float)
        self._fit(X, targets, "regress")
        return self

    def predict(self, X: Any) -> Array:
        return self._answers(X).array("values")

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R², the share of the variance that is explained."""
        predictions = self.predict(X)
        truth = _truth_for(predictions, y).astype(float)
        error = np.average((truth - predictions) ** 2, weights=sample_weight)
        variance = np.average((truth - np.average(truth, weights=sample_weight)) ** 2, weights=sample_weight)
        return float(1 - error / variance) if variance > 0 else float(error == 0)
