"""How fast agent files play RISK: `python -m benchmarks.risk_agent_files`."""

import tempfile
import time
from pathlib import Path

import psutil

from buckshot.risk import Match, match
from buckshot.risk.toolkit.starters import copy_starters

# About 20,000 actions each. Random games mostly run to the action limit.
CYCLES = {"attacker_ai.py": 25, "random_ai.py": 3, "greedy_ai.py": 20, "look_ahead_ai.py": 1}
TOOLKIT_ACTIONS_A_SECOND = 10_000


def cpu_seconds() -> float:
    """Return the CPU time of this process and, except on Windows, of its finished children."""
    times = psutil.Process().cpu_times()
    return float(times.user + times.system + times.children_user + times.children_system)


def timed(path: Path, cycles: int, action_limit: int) -> tuple[Match, float, float]:
    cpu, clock = cpu_seconds(), time.perf_counter()
    result = match([path, path], cycles=cycles, action_limit=action_limit, progress=None)
    if result.forfeits:
        raise SystemExit(str(result.forfeits[0]))
    return result, cpu_seconds() - cpu, time.perf_counter() - clock


def main() -> None:
    if hasattr(psutil.Process, "cpu_affinity"):
        psutil.Process().cpu_affinity(psutil.Process().cpu_affinity()[:1])
    with tempfile.TemporaryDirectory() as folder:
        starters = [*copy_starters(folder), Path(__file__).with_name("look_ahead_ai.py")]
        timed(starters[0], 1, 1)
        _, start_cpu, start_clock = timed(starters[0], 1, 1)
        print(f"Starting two agents' processes: {start_cpu:.2f} CPU s, left out below")
        print(f"Actions a second on one core (the toolkit: {TOOLKIT_ACTIONS_A_SECOND:,})")
        for path in starters:
            result, cpu, clock = timed(path, CYCLES[path.name], 5000)
            actions = sum(game.actions for game in result.games)
            print(
                f"  {path.name:18}{actions:9,} actions{actions / (cpu - start_cpu):9,.0f} by CPU "
                f"time{actions / (clock - start_clock):9,.0f} by the clock"
            )


if __name__ == "__main__":
    main()
