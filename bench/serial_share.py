#!/usr/bin/env python3
"""Times a run on two threads from an empty cache, and finds how much of each stage is serial.

    serial_share.py GSC CONFIG [KEY=VALUE...]

Waiting threads sleep, so twice the wall time less the CPU time is the time for which one thread
worked alone. Its share is of the whole run's CPU time. Nothing else may run meanwhile.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def cpu_seconds(process: int) -> float:
    """Its own and its children's."""
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def main() -> None:
    if len(sys.argv) < 3:
        raise SystemExit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        flags = ["--threads=2", f"--cache={scratch}/cache", "-o", f"{scratch}/run"]
        marks = [("", time.monotonic(), 0.0)]
        run = subprocess.Popen(
            [sys.argv[1], "run", *sys.argv[2:], *flags],
            env={**os.environ, "OMP_WAIT_POLICY": "passive"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
        for line in run.stderr or ():
            if done := re.match("(.*): done in", line):
                marks.append((done[1], time.monotonic(), cpu_seconds(run.pid)))
        _, status, usage = os.wait4(run.pid, 0)
        marks.append(("pictures, report", time.monotonic(), usage.ru_utime + usage.ru_stime))
    if status:
        raise SystemExit("the run failed")
    print(f"{'stage':18}{'wall (s)':>9}{'CPU (s)':>9}{'serial (s)':>11}{'share':>8}")
    for before, after in [*zip(marks, marks[1:]), (marks[0], ("all", *marks[-1][1:]))]:
        wall, cpu = after[1] - before[1], after[2] - before[2]
        serial = 2 * wall - cpu
        print(f"{after[0]:18}{wall:9.1f}{cpu:9.1f}{serial:11.2f}{serial / marks[-1][2]:8.2%}")
    print(f"The peak memory was {usage.ru_maxrss * 1024 / 1e9:.2f} GB.")


if __name__ == "__main__":
    main()
