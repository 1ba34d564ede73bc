"""Runs `launcher.py REPORT COMMAND...` and writes the command's seconds and peak bytes to REPORT.

On Linux a child's peak memory starts at its parent's, so the parent has to be a small process like this one.
"""

import os
import sys
import time

if __name__ == "__main__":
    report, *command = sys.argv[1:]
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    seconds = time.perf_counter() - start
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    with open(report, "w") as file:  # noqa: PTH123
        print(seconds, peak, file=file)
    if status:
        sys.exit(f"exit status {os.waitstatus_to_exitcode(status)}")
