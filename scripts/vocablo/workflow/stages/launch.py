"""Runs one job: ``python launch.py LOG THREADS``.

It is run by path, so that it also works in a conda environment that lacks vocablo itself.
"""

import importlib.util
import os
import socket
import sys


def hand_over(nursery: str, log: str, threads: str) -> int:
    """Has the run's nursery do the job, which ends if this process does."""
    with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as connection:
        connection.connect(f"\0{nursery}")
        socket.send_fds(connection, [os.fsencode(f"{threads} {log}")], [sys.stdout.fileno()])
        return int(connection.recv(1) != b"0")


def run_here(log: str, threads: str) -> int:
    if importlib.util.find_spec("vocablo") is None:
        from pathlib import Path

        sys.path.append(str(Path(__file__).parents[3]))
    from vocablo.workflow.execution import prepare_process, run_logged

    prepare_process(log)
    return run_logged(log, int(threads))


if __name__ == "__main__":
    name = os.environ.get("VOCABLO_NURSERY")
    # Everything is written, and tearing the libraries down can take longer than a small job.
    os._exit(hand_over(name, *sys.argv[1:]) if name else run_here(*sys.argv[1:]))
