"""What this installation has."""

from functools import cache

from kiln._library import Message, call


@cache
def _about() -> Message:
    return call("about", [])


def version() -> str:
    return _about().text("version")


def file_keys() -> list[str]:
    """The settings that name a file."""
    return _about().texts("file_key")


def presets() -> list[str]:
    """The names that `train` and `sweep` take in place of an experiment file."""
    return _about().texts("preset")


def devices() -> dict[str, str]:
    """Each value of `device` other than "auto", with what it stands for."""
    found = call("devices", [])
    return dict(zip(found.texts("id"), found.texts("name")))
