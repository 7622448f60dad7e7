"""Time `evalsite analyze` on a million simulated ratings, and on a tenth of that.

python -m benchmarks.analyze
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd

SIZES = ((20_000, 200), (200_000, 2_000))
SCALES = ("1-5", "0-100")
RATINGS_AN_ITEM = 5
COMMAND = [sys.executable, "-c", "from evalsite.main import main; main()", "analyze"]


def simulated(items: int, judges: int, scale: str, systems: bool) -> pd.DataFrame:
    """Each item has a true quality, and five different judges see it through noise."""
    random = np.random.default_rng(1)
    item = np.arange(items).repeat(RATINGS_AN_ITEM)
    steps = random.integers(1, judges // RATINGS_AN_ITEM, (items, RATINGS_AN_ITEM))
    judge = (random.integers(judges, size=(items, 1)) + steps.cumsum(axis=1)).ravel() % judges
    quality = random.normal(0.5, 0.2, items)
    seen = (quality[item] + random.normal(0, 0.15, len(item))).clip(0, 1)
    score = (1 + 4 * seen).round().astype(int) if scale == "1-5" else (100 * seen).round(2)
    columns = {"item": [f"item {number}" for number in item]}
    if systems:
        metric = (quality + random.normal(0, 0.2, items)).clip(0.01).round(4)
        columns = {
            "prompt": [f"prompt {number}" for number in item // 6],
            "text": columns["item"],
            "system": np.where(item % 6 < 3, "first", "second"),
            "rank": item % 3 + 1,
            "system_score": metric[item],
        }
    return pd.DataFrame(columns | {"judge": [f"judge {n}" for n in judge], "score": score})


def write_file(path: Path, *design) -> None:
    simulated(*design).to_csv(path, index=False)


def measure(path: Path) -> tuple[dict, float, float, float]:
    """The report, wall seconds, CPU seconds and peak megabytes of one run, start-up included."""
    output = path.with_suffix(".json")
    start = time.perf_counter()
    with output.open("wb") as file:
        process = subprocess.Popen([*COMMAND, path, "--json"], stdout=file, stderr=subprocess.PIPE)
        _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - start
    if status:
        sys.exit(process.stderr.read().decode())
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return json.loads(output.read_bytes()), wall, usage.ru_utime + usage.ru_stime, megabytes


def main() -> None:
    print("| Scale | Systems | Ratings | Items | Judges | Alpha | Wall s | CPU s | Peak MB |")
    print("|---|---|---|---|---|---|---|---|---|")
    # Another process makes the files, since a child's peak memory starts from its parent's.
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as writer:
        path = Path(folder, "simulated.csv")
        for scale, systems in [*((scale, False) for scale in SCALES), (SCALES[0], True)]:
            for items, judges in SIZES:
                writer.submit(write_file, path, items, judges, scale, systems).result()
                report, wall, cpu, megabytes = measure(path)
                counts = " | ".join(f"{report[key]:,}" for key in ("ratings", "items", "judges"))
                print(
                    f"| {scale} | {'2, ranked' if systems else 'none'} | {counts} | "
                    f"{report['alpha']['ordinal']['value']:.3f} | {wall:.1f} | {cpu:.1f} | "
                    f"{megabytes:,.0f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
