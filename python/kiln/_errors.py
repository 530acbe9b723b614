class Error(Exception):
    """Bad input, or a failure while running. The message is the command line's."""


class InputError(Error, ValueError):
    """Bad input, for which kiln-cli exits with status 2."""
