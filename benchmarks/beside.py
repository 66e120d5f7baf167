"""Run a benchmark on an earlier commit and on the working tree, taking turns, and compare them.

    python -m benchmarks.beside 064f6f7 openings

Each number is the median over the turns, and its ratio is the earlier commit's over today's.
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# A figure stands alone, unlike the digits of "99th" or "story2".
FIGURE = re.compile(r"(?<![\w.])\d[\d,]*(?:\.\d+)?(?![\w.]?\w)")

Line = tuple[str, int]  # its words, and how many earlier lines have the same


def export(commit: str, folder: Path, with_benchmarks: bool) -> None:
    """Write a commit's package to `folder`, laid out as it is installed."""
    archive = folder / "commit.zip"
    if subprocess.run(["git", "archive", "--output", archive, commit], cwd=ROOT).returncode:
        raise SystemExit(f"cannot read the commit {commit}")
    shutil.unpack_archive(archive, folder)
    for name in ("widgets", "data", "notebooks"):
        (folder / name).rename(folder / "buckshot" / name)
    for name in () if with_benchmarks else ("benchmarks", "tests"):
        shutil.rmtree(folder / name)
        shutil.copytree(ROOT / name, folder / name)


def run(tree: Path, benchmark: list[str]) -> str:
    command = [sys.executable, "-m", f"benchmarks.{benchmark[0]}", *benchmark[1:]]
    environment = os.environ | {"PYTHONPATH": str(tree)}  # for the processes that it starts
    done = subprocess.run(command, cwd=tree, env=environment, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        hint = "" if tree == ROOT else " on the earlier commit. Try --its-own"
        raise SystemExit(f"{benchmark[0]} failed{hint}")
    return done.stdout


def medians(outputs: list[str]) -> dict[Line, list[float]]:
    """Map each line of a benchmark's output to the median of each of its figures."""
    turns = defaultdict(list)
    for output in outputs:
        seen: list[str] = []
        for line in filter(str.strip, output.splitlines()):
            words = " ".join(FIGURE.sub("#", line).split())
            figures = [float(figure.replace(",", "")) for figure in FIGURE.findall(line)]
            turns[words, seen.count(words)].append(figures)
            seen.append(words)
    return {
        line: [*map(statistics.median, zip(*rows, strict=True))] for line, rows in turns.items()
    }


def comparison(before: dict[Line, list[float]], now: dict[Line, list[float]]) -> str:
    def filled(line: Line, figures: list[float]) -> str:
        left = iter(figures)
        return re.sub("#", lambda _: f"{next(left):,.10g}", line[0])

    rows = []
    for line in before | now:
        if "#" not in line[0]:
            rows.append(line[0])
            continue
        sides = {"before": before.get(line), "now": now.get(line)}
        rows += [f"{name:7}{filled(line, figures)}" for name, figures in sides.items() if figures]
        if line in before and line in now:
            pairs = zip(before[line], now[line], strict=True)
            rows.append(
                "ratio  " + "  ".join(f"{a / b:.2f}" if b else "-" for a, b in pairs) + "\n"
            )
    return "\n".join(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("commit")
    parser.add_argument("benchmark", nargs="+", help="its module's name, and any arguments")
    parser.add_argument("--turns", type=int, default=3, help="for each side (default: 3)")
    parser.add_argument("--its-own", action="store_true", help="use the commit's own benchmark")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        export(args.commit, Path(folder), args.its_own)
        outputs: dict[Path, list[str]] = {Path(folder): [], ROOT: []}
        for turn in range(args.turns):
            # Going first in alternate turns cancels a steady drift in the machine's speed.
            for tree in list(outputs)[:: -1 if turn % 2 else 1]:
                outputs[tree].append(run(tree, args.benchmark))
    print(comparison(*map(medians, outputs.values())))


if __name__ == "__main__":
    main()
