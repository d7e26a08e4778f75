"""Every error that figlang raises on purpose."""

from collections.abc import Iterable


class FiglangError(Exception):
    """The root error. Its message names the cause and is fit to show to a user."""


class InputError(FiglangError):
    """A text, file, plan, recipe or option that cannot be used."""


class ModelError(FiglangError):
    """A model or adapter that is missing, damaged or mismatched."""


def check_range(name: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise InputError(f"{name} must be from {least} to {most}, not {value}.")


def unknown_choice(what: str, given: object, choices: Iterable[str]) -> InputError:
    return InputError(f"Unknown {what} {given!r}. Choose from: {', '.join(choices)}.")
