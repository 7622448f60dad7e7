"""Failures whose text is written for the user."""


class ParaphraserError(Exception):
    """The request cannot be met, for the reason given."""


class CompoundError(ParaphraserError):
    """The text is not a compound of two nouns."""


class ModelUnavailable(ParaphraserError):
    """A model could not be downloaded or loaded."""
