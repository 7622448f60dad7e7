"""Building an index: cut the files into shards, count those not yet counted, and merge."""

import gzip
import hashlib
import shutil
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path

from filelock import FileLock, Timeout
from tqdm import tqdm

from paraphraser.corpus import merging
from paraphraser.corpus.counting import count_shard
from paraphraser.corpus.errors import CorpusError
from paraphraser.corpus.files import CorpusFile, find_files, shards
from paraphraser.corpus.formats import FORMATS
from paraphraser.corpus.layout import VERSION, Summary, index_files
from paraphraser.corpus.parallel import ParallelMap
from paraphraser.corpus.tally import totals


def build_index(
    paths: Iterable[Path],
    folder: Path,
    *,
    format_name: str | None = None,
    ngram_minimum: int = 1,
    parallel_map: ParallelMap = map,
    progress: bool = False,
) -> Summary:
    """Make or replace the index in `folder`. After an interruption, the same call resumes."""
    folder = folder.resolve()
    _check_replaceable(folder)
    files = find_files(paths, format_name)
    work = folder.with_name(f".{folder.name}.partial")
    work.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(work / "lock", timeout=0):
            counts = _count(files, work, parallel_map, progress)
            summary = _merge(counts, work, folder, ngram_minimum, progress)
    except Timeout as error:
        raise CorpusError(f"Another build is writing {folder}.") from error
    shutil.rmtree(work)
    return summary


def _check_replaceable(folder: Path) -> None:
    if folder.exists() and not (
        folder.is_dir() and set(folder.iterdir()) <= {*index_files(folder)}
    ):
        raise CorpusError(f"{folder} holds something other than an index. Name a new folder.")


def _count(
    files: list[CorpusFile], work: Path, parallel_map: ParallelMap, progress: bool
) -> dict[CorpusFile, list[Path]]:
    counts: dict[CorpusFile, list[Path]] = {file: [] for file in files}
    under_way: deque[tuple[Path, int]] = deque()
    size = sum(file.path.stat().st_size for file in files)
    bar = tqdm(desc="Counting", total=size, unit="B", unit_scale=True, disable=not progress)

    def uncounted() -> Iterator[bytes]:
        for number, file in enumerate(files):
            start = 0
            for shard, end in shards(file):
                # Named by content, so that a resumed build notices a file that has changed.
                digest = hashlib.sha256(shard).hexdigest()[:32]
                path = work / f"{VERSION}-{number}-{len(counts[file])}-{digest}.tsv.gz"
                counts[file].append(path)
                if path.exists():
                    bar.update(end - start)
                else:
                    under_way.append((path, end - start))
                    yield shard
                start = end

    with bar:
        for result in parallel_map(count_shard, uncounted()):
            path, stored_size = under_way.popleft()
            unfinished = work / "unfinished"
            unfinished.write_bytes(result)
            unfinished.replace(path)
            bar.update(stored_size)
    return counts


def _merge(
    counts: dict[CorpusFile, list[Path]],
    work: Path,
    folder: Path,
    ngram_minimum: int,
    progress: bool,
) -> Summary:
    read = [_sentences(file, paths) for file, paths in counts.items()]
    sentences, skipped = map(sum, zip(*read, strict=True))
    scratch = work / "merge"
    shutil.rmtree(scratch, ignore_errors=True)
    made = scratch / "index"
    made.mkdir(parents=True)
    every = [path for paths in counts.values() for path in paths]
    with tqdm(desc="Merging", total=merging.STEPS, unit="table", disable=not progress) as bar:
        words, rows = merging.merge(
            every, made, scratch, ngram_minimum=ngram_minimum, step_done=bar.update
        )
    names = [file.path.name for file in counts]
    summary = Summary(names, sentences, skipped, words, ngram_minimum, rows)
    summary.write(made)
    _check_replaceable(folder)
    if folder.exists():
        folder.rename(scratch / "replaced")
    made.rename(folder)
    return summary


def _sentences(file: CorpusFile, counts: list[Path]) -> tuple[int, int]:
    sentences = skipped = 0
    for path in counts:
        with gzip.open(path) as lines:
            read, malformed = totals(lines)
        sentences, skipped = sentences + read, skipped + malformed
    if skipped and not sentences:
        title = FORMATS[file.format_name].title
        raise CorpusError(f"{file.path} is not {title}: none of its sentences can be read.")
    return sentences, skipped
