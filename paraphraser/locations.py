"""Where shipped data and converted models are kept."""

from pathlib import Path

from platformdirs import user_cache_path

_PACKAGE = Path(__file__).resolve().parent

# A wheel carries the fixtures inside this package; a checkout has them beside it.
FIXTURES = (
    _PACKAGE / "fixtures" if (_PACKAGE / "fixtures").is_dir() else _PACKAGE.parent / "fixtures"
)


def cache_folder() -> Path:
    return user_cache_path("evalsite", appauthor=False, ensure_exists=True)
