"""Kiln from Python: train, run and export learned circuits and models of signals.

    run = kiln.train("logic_picture", {"task.target": picture, "task.behaviour": "stay"})
    state = run.model.simulate(steps=100)
"""

from kiln._errors import Error, InputError
from kiln._estimators import LinOSSClassifier, LinOSSRegressor, LogicClassifier
from kiln._machine import devices, presets, version
from kiln._model import Model, load
from kiln._run import Run, open_run
from kiln._spectrum import Spectrum, spectrum
from kiln._sweep import Sweep, sweep
from kiln._training import Progress, fork, resume, train

__version__ = version()
__all__ = [
    "Error",
    "InputError",
    "LinOSSClassifier",
    "LinOSSRegressor",
    "LogicClassifier",
    "Model",
    "Progress",
    "Run",
    "Spectrum",
    "Sweep",
    "devices",
    "fork",
    "load",
    "open_run",
    "presets",
    "resume",
    "spectrum",
    "sweep",
    "train",
]

# Tracebacks and pickles then hold the public names.
for _name in __all__:
    globals()[_name].__module__ = __name__
del version
