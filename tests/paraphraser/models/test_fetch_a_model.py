import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import huggingface_hub
import pytest

from paraphraser import ModelUnavailable, ParaphraserError
from paraphraser.models import runtime


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(runtime, "cache_folder", lambda: tmp_path)


@pytest.fixture
def no_network(monkeypatch):
    def refuse(*arguments):
        raise ConnectionError("no route")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)


def test_a_failed_download_says_why_and_what_to_do(no_network):
    with pytest.raises(ModelUnavailable, match=r"example/model .*no route.*HF_ENDPOINT"):
        runtime.download("example/model", "config.json")


def test_a_file_fetched_before_needs_no_network(no_network, tmp_path, monkeypatch):
    model = tmp_path / "models--example--model"
    kept = model / "snapshots" / "abc" / "config.json"
    for path, text in [(model / "refs" / "main", "abc"), (kept, "{}")]:
        path.parent.mkdir(parents=True)
        path.write_text(text)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    assert runtime.download("example/model", "config.json") == kept


def test_an_interrupted_conversion_leaves_nothing_and_can_be_repeated(tmp_path):
    def interrupted(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        runtime.prepared("model", interrupted)
    assert not list(tmp_path.rglob("half"))
    (tmp_path / "model.draft").mkdir()
    (tmp_path / "model.draft" / "left by a killed process").touch()
    folder = runtime.prepared("model", lambda folder: (folder / "whole").touch())
    assert [path.name for path in folder.iterdir()] == ["whole"]


def test_two_conversions_at_once_do_the_work_once():
    runs = []

    def convert(folder):
        runs.append(folder)
        time.sleep(0.1)
        (folder / "whole").touch()

    with ThreadPoolExecutor(2) as threads:
        found = threads.map(lambda _: (runtime.prepared("model", convert) / "whole").exists(), "ab")
    assert list(found) == [True, True]
    assert len(runs) == 1


def test_a_damaged_model_names_the_folder_to_delete(tmp_path):
    (tmp_path / runtime.GRAPH).write_text("damaged")
    with pytest.raises(ModelUnavailable, match="Delete that folder"):
        runtime.open_model(tmp_path)


def test_the_thread_cap_is_obeyed_or_refused(monkeypatch):
    monkeypatch.setenv("EVALSITE_THREADS", "1")
    assert runtime.thread_count() == 1
    monkeypatch.setenv("EVALSITE_THREADS", "many")
    with pytest.raises(ParaphraserError, match="EVALSITE_THREADS"):
        runtime.thread_count()


def test_the_runtime_records_no_telemetry(tmp_path, monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    subprocess.run([sys.executable, "-c", "import paraphraser.models.runtime"], check=True)
    assert not list(tmp_path.iterdir())
