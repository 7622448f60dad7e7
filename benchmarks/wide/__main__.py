"""Every feature through every interface, at three sizes: python -m benchmarks.wide [GROUP...]

The usual size is a study of 10,000 ratings, an upload of 9,000 outputs or 1,000 compounds, 4
compounds to paraphrase, 100 to label, 10 nouns to compare and a corpus of 5,000 sentences.
A cell gives seconds, megabytes and queries.
"""

import argparse
import logging
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from benchmarks.servers import throwaway_site

SIZES = {"A tenth": 0.1, "Usual": 1, "Ten times": 10}


def measure(groups: list[str], scale: float) -> dict[tuple[str, str], str]:
    with throwaway_site() as folder:
        from benchmarks.wide import features, measuring
        from benchmarks.wide.inputs import Inputs

        logging.disable(logging.INFO)
        inputs, cells = Inputs(folder, scale), {}
        for group in groups or features.GROUPS:
            if group == "start_up" and scale != 1:
                continue
            # Afresh, since a restore signs everyone out.
            user = features.Researcher()
            for feature, interface, work in features.GROUPS[group](inputs, user):
                run = measuring.in_process if callable(work) else measuring.command
                seconds, megabytes, queries = run(work)
                cell = f"{seconds:.2f} s, {megabytes:.0f} MB" + (
                    f", {queries} q" if queries else ""
                )
                cells[feature, interface] = cell
                print(f"×{scale} {feature} ({interface}): {cell}", file=sys.stderr)
        return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "groups", nargs="*", help="start_up, pages, reports, uploads, paraphrasing, lexical"
    )
    groups = parser.parse_args().groups
    columns = {}
    for name, scale in SIZES.items():
        # Django can be set up on one site only, so each size has a process of its own.
        with ProcessPoolExecutor(1, mp_context=get_context("fork")) as process:
            columns[name] = process.submit(measure, groups, scale).result()
    print("| Feature | Interface |", " | ".join(SIZES), "|\n|---|---|---|---|---|")
    for row in columns["Usual"]:
        print("|", " | ".join([*row, *(column.get(row, "") for column in columns.values())]), "|")


if __name__ == "__main__":
    main()
