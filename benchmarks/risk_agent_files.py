"""How fast agent files play RISK: `python -m benchmarks.risk_agent_files`."""

import time
from pathlib import Path

import psutil

from buckshot.risk import Match, match
from buckshot.risk.toolkit import starters

# About 20,000 actions each. Random games mostly run to the action limit.
CYCLES = {"attacker_ai.py": 25, "random_ai.py": 3, "greedy_ai.py": 20, "look_ahead_ai.py": 1}
TOOLKIT_ACTIONS_A_SECOND = 10_000
LOOK_AHEAD = Path(__file__).with_name("look_ahead_ai.py")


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
    paths = [*sorted(Path(starters.__file__).parent.glob("*_ai.py")), LOOK_AHEAD]
    timed(LOOK_AHEAD, 1, 1)
    _, start_cpu, start_clock = timed(LOOK_AHEAD, 1, 1)
    print(f"Starting two agents' processes: {start_cpu:.2f} CPU s, left out below")
    print(f"Microseconds an action on one core (the toolkit: {1e6 / TOOLKIT_ACTIONS_A_SECOND:.0f})")
    for path in paths:
        result, cpu, clock = timed(path, CYCLES[path.name], 5000)
        scale = 1e6 / sum(game.actions for game in result.games)
        by_cpu, by_clock = scale * (cpu - start_cpu), scale * (clock - start_clock)
        print(f"  {path.name:18}{by_cpu:7,.0f} by CPU time{by_clock:7,.0f} by the clock")


if __name__ == "__main__":
    main()
