"""What can go wrong with a corpus or an index."""

from paraphraser.errors import ParaphraserError


class CorpusError(ParaphraserError):
    """A corpus file or an index cannot be used, for the reason given."""


class MalformedSentence(ValueError):
    """One record breaks its format. It is skipped and counted."""
