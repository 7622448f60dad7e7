"""The data folder, and the private files in it."""

import os
from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    chosen = os.environ.get("EVALSITE_HOME")
    folder = Path(chosen).expanduser() if chosen else user_data_path("evalsite", appauthor=False)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder.resolve()


def private_file(path: Path) -> Path:
    """The file, made empty and readable by its owner alone if it is new."""
    # Closing any descriptor of an SQLite file drops the process's locks on it, so never reopen it.
    if not path.exists():
        path.touch(mode=0o600)
    return path
