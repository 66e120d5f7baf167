"""Time `buckshot advise` as a whole process: its first run, which compiles, and later ones.

python -m benchmarks.startup
"""

import os
import subprocess
import sys
import tempfile
import time

COMMAND = [sys.executable, "-m", "buckshot", "advise", "p1=2/4[saw,mg] p2=4/4[beer] tube=2L3B"]
WARM_RUNS = 5


def seconds_to_run(environment: dict[str, str]) -> float:
    started = time.perf_counter()
    subprocess.run(COMMAND, env=environment, check=True, capture_output=True)
    return time.perf_counter() - started


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"BUCKSHOT_CACHE_DIR": folder}
        print(f"First run: {seconds_to_run(environment):.1f} s")
        warm = sorted(seconds_to_run(environment) for _ in range(WARM_RUNS))
        print(f"With kernels cached: {warm[WARM_RUNS // 2]:.2f} s (median of {WARM_RUNS})")


if __name__ == "__main__":
    main()
