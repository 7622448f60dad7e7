"""How fast alpha and `evalsite analyze` are, on simulated ratings.

python -m benchmarks.alpha [--items 200000]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import krippendorff
import numpy as np
import pandas as pd

from benchmarks.coverage import rate
from judging.stats.alpha import alpha
from judging.stats.tally import Ratings

DRAWS = 1_000
JUDGES, JUDGES_AN_ITEM = 2_000, 5


def against_bootstrap(random: np.random.Generator) -> None:
    """The bootstrap gets ready-made counts, the package's fastest input; we start from ratings."""
    matrix = rate(random, random.normal(size=10_000), 20, 0.5)
    item, judge = np.indices(matrix.shape).reshape(2, -1)
    points = np.arange(1, 6)
    counts = (matrix[..., None] == points).sum(axis=1)

    start = time.perf_counter()
    ours = alpha(Ratings.of(item, judge, matrix.ravel()).by_item, "ordinal")
    middle = time.perf_counter()
    draws = [
        krippendorff.alpha(
            value_counts=random.choice(counts, len(counts)),
            value_domain=points,
            level_of_measurement="ordinal",
        )
        for _ in range(DRAWS)
    ]
    end = time.perf_counter()
    low, high = np.quantile(draws, [0.025, 0.975])
    print("| Ordinal alpha, 10,000 items × 20 judges | Interval | Seconds |\n|---|---|---|")
    print(f"| Evalsite | {ours.low:.4f} to {ours.high:.4f} | {middle - start:.3f} |")
    print(f"| {DRAWS:,} draws over krippendorff | {low:.4f} to {high:.4f} | {end - middle:.3f} |")
    print(f"\nEvalsite is {(end - middle) / (middle - start):.0f} times as fast.\n")


def write_ratings(path: Path, random: np.random.Generator, items: int, scale: str) -> None:
    quality = random.normal(size=items)
    if scale == "1-5":
        score = rate(random, quality, JUDGES_AN_ITEM, 0.5).astype(int)
    else:
        seen = quality[:, None] + random.normal(size=(items, JUDGES_AN_ITEM))
        score = np.clip(50 + 15 * seen, 0, 100).round(2)
    steps = random.integers(1, JUDGES // JUDGES_AN_ITEM, score.shape)
    judge = (random.integers(JUDGES, size=(items, 1)) + steps.cumsum(axis=1)) % JUDGES
    columns = {
        "item": [f"item {n}" for n in np.repeat(np.arange(items), JUDGES_AN_ITEM)],
        "judge": [f"judge {n}" for n in judge.ravel()],
        "score": score.ravel(),
    }
    pd.DataFrame(columns).to_csv(path, index=False)


def run_analyze(path: Path, scale: str) -> str:
    command = [Path(sys.executable).with_name("evalsite"), "analyze", path, "--scale", scale]
    start = time.perf_counter()
    with tempfile.TemporaryFile("w+") as notes:
        with subprocess.Popen(
            [*command, "--json"], stdout=subprocess.DEVNULL, stderr=notes
        ) as child:
            _, status, usage = os.wait4(child.pid, 0)
        if status:
            notes.seek(0)
            sys.exit(notes.read())
    seconds, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    # Linux counts the peak in kilobytes, and macOS in bytes.
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return f"{seconds:.1f} | {cpu:.1f} | {megabytes:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--items", type=int, default=200_000)
    most, random = parser.parse_args().items, np.random.default_rng(1)
    against_bootstrap(random)
    print("| analyze | Ratings | Seconds | CPU seconds | Peak MB |\n|---|---|---|---|---|")
    # A child's peak memory starts from its parent's, so the files are made in another process.
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as writer:
        path = Path(folder, "ratings.csv")
        for scale in ("1-5", "0-100"):
            for items in (most // 10, most):
                writer.submit(write_ratings, path, random, items, scale).result()
                cells = run_analyze(path, scale)
                print(f"| {scale} | {items * JUDGES_AN_ITEM:,} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
