"""Everything that is fitted, and the one file that holds it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import BadZipFile

import numpy as np

from paraphraser.errors import ParaphraserError
from paraphraser.locations import FIXTURES
from paraphraser.methods.neural.candidates import FirstStage
from paraphraser.methods.neural.company import Company
from paraphraser.methods.neural.doubt import Doubt
from paraphraser.methods.neural.predictors import Trees

SHIPPED = FIXTURES / "neural" / "parameters.npz"


@dataclass(frozen=True)
class Parameters:
    first_stage: FirstStage
    ranker: Trees
    """The logarithm of the expected square root of a phrase's share of the votes."""
    calibration: np.ndarray
    """The line from a score's logarithm to the log-odds that an annotator gives the phrase."""
    company: Company
    list_ranker: Trees
    """A phrase's standardised rank within a long list."""
    list_slope: np.ndarray
    """From that to the logarithm of its votes."""
    doubt: Doubt

    def save(self, path: Path) -> None:
        with TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, "parameters.npz")
            np.savez_compressed(draft, **dict(_flatten(self, "")))
            draft.replace(path)


def load_parameters(path: Path) -> Parameters:
    try:
        with np.load(path) as arrays:
            return _assemble(Parameters, arrays, "")
    except (OSError, ValueError, KeyError, EOFError, TypeError, BadZipFile) as error:
        raise ParaphraserError(
            f"{path} is not a file of parameters written by `evalsite fit`."
        ) from error


def _flatten(value: Any, prefix: str) -> Iterator[tuple[str, Any]]:
    for field in fields(value):
        part = getattr(value, field.name)
        if is_dataclass(part):
            yield from _flatten(part, f"{prefix}{field.name}.")
        else:
            yield prefix + field.name, part


def _assemble(kind: Any, arrays: Mapping[str, np.ndarray], prefix: str) -> Any:
    return kind(
        *(
            _assemble(field.type, arrays, f"{prefix}{field.name}.")
            if is_dataclass(field.type)
            else arrays[prefix + field.name]
            for field in fields(kind)
        )
    )
