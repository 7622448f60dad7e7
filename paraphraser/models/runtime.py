"""Fetching a model's files, preparing them once, and opening them."""

import os
import shutil
import sys
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from threading import Lock
from typing import TypeVar

import onnxruntime
from tokenizers import CompiledTokenizer, Tokenizer

from paraphraser.errors import ModelUnavailable, ParaphraserError
from paraphraser.locations import cache_folder

GRAPH = "model.onnx"
TOKENIZER = "tokenizer.json"

Loaded = TypeVar("Loaded")


def thread_count() -> int:
    """The cores that this process may use, or EVALSITE_THREADS if that is fewer."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    cap = os.environ.get("EVALSITE_THREADS") or str(cores)
    if not cap.isdecimal() or int(cap) < 1:
        raise ParaphraserError(f"EVALSITE_THREADS must be a whole number above 0, not {cap!r}.")
    return min(cores, int(cap))


def once(load: Callable[[], Loaded]) -> Callable[[], Loaded]:
    """Like functools.cache, but threads that ask together share one load."""
    lock, cached = Lock(), cache(load)

    @wraps(load)
    def loaded() -> Loaded:
        with lock:
            return cached()

    return loaded


def download(repository: str, name: str) -> Path:
    """A file of a model on the Hugging Face Hub. One fetched before needs no network."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(repository, name), str):
        return Path(cached)
    print(f"Downloading {name} of {repository}, once only…", file=sys.stderr)
    try:
        return Path(hf_hub_download(repository, name))
    # The Hub's client lets the errors of whichever transport it uses through.
    except Exception as error:
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise ModelUnavailable(
            f"The model {repository} could not be downloaded ({cause.rstrip('.')}). "
            "Check that this machine can reach huggingface.co and has 2 GB of disk free, then "
            "try again. Behind a firewall, set HF_ENDPOINT to a mirror, or copy the folder "
            f"{cache_folder()} from a machine where it works."
        ) from error


def prepared(name: str, prepare: Callable[[Path], None]) -> Path:
    """A folder in the cache that `prepare` has filled. It appears whole or not at all."""
    folder = cache_folder() / name
    if folder.is_dir():
        return folder
    from filelock import FileLock

    with FileLock(folder.with_name(f"{name}.lock")):
        if not folder.is_dir():
            draft = folder.with_name(f"{name}.draft")
            # Whoever held the lock before may have been killed half-way.
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            try:
                prepare(draft)
                draft.rename(folder)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
    return folder


def open_model(folder: Path) -> tuple[onnxruntime.InferenceSession, CompiledTokenizer]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = thread_count()
    options.log_severity_level = 4
    # Spinning threads would take the cores from the web server, and from each other.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    try:
        session = onnxruntime.InferenceSession(
            folder / GRAPH, options, providers=["CPUExecutionProvider"]
        )
        return session, Tokenizer.from_file(str(folder / TOKENIZER)).compile()
    # Neither library's errors share a narrower base class.
    except Exception as error:
        raise ModelUnavailable(
            f"The model in {folder} could not be loaded ({error}). "
            "Delete that folder and try again: it will be made afresh."
        ) from error
