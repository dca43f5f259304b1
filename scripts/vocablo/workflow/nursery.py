"""One process from which a local run's jobs are forked, so that libraries are imported once.

A small corpus has dozens of jobs, and most take less time than importing NumPy does.
"""

from __future__ import annotations

import importlib
import os
import secrets
import select
import signal
import socket
import struct
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from vocablo.workflow.execution import prepare_process, run_logged

#: Forking after libraries have loaded is safe there, and its sockets need no file.
AVAILABLE = sys.platform == "linux"
#: What a stage imports only once it runs, and later stages need too.
_ALSO = {"gallery": ("matplotlib.figure", "matplotlib.backends.backend_svg")}
#: Tells ``launch.py`` where to hand its job over.
_VARIABLE = "VOCABLO_NURSERY"
_LONGEST_REQUEST = 1 << 16


@contextmanager
def nursery(variables: Mapping[str, str]) -> Iterator[None]:
    """It ends with its standard input, so it cannot outlive a run that is killed."""
    name = f"vocablo-{secrets.token_hex(8)}"
    with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as door:
        door.bind(f"\0{name}")
        door.listen(socket.SOMAXCONN)
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(door.fileno())],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=[door.fileno()],
            env={**os.environ, **variables},
        )
    with process:
        os.environ[_VARIABLE] = name
        try:
            yield
        finally:
            del os.environ[_VARIABLE]


def _serve(door: socket.socket) -> None:
    signal.signal(signal.SIGCHLD, _reap)
    while sys.stdin not in select.select([door, sys.stdin], [], [])[0]:
        connection, _ = door.accept()
        with connection, suppress(OSError, ValueError):
            if _user_of(connection) == os.getuid():
                _fork(door, connection)


def _reap(*_: object) -> None:
    """Waiting for an ended job also adds its processor time to the run's, as ``time`` shows it."""
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def _user_of(connection: socket.socket) -> int:
    layout = struct.Struct("iII")
    credentials = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, layout.size)
    return int(layout.unpack(credentials)[1])


def _fork(door: socket.socket, connection: socket.socket) -> None:
    request, (output,), *_ = socket.recv_fds(connection, _LONGEST_REQUEST, 1)
    threads, log = os.fsdecode(request).split(" ", 1)
    with os.fdopen(output, "wb"):
        prepare_process(log)
        stage = Path(log).parent.name
        # The job meets any failure again, and logs it.
        with suppress(Exception):
            for module in (f"vocablo.workflow.stages.{stage}", *_ALSO.get(stage, ())):
                importlib.import_module(module)
        if os.fork():
            return
        try:
            door.close()
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            for stream in (sys.stdout, sys.stderr):
                os.dup2(output, stream.fileno())
            threading.Thread(target=_end_with, args=[connection]).start()
            connection.send(b"%d" % run_logged(log, int(threads)))
        finally:
            os._exit(0)


def _end_with(connection: socket.socket) -> None:
    """Snakemake stops a job by ending the process that asked for it."""
    connection.recv(1)
    os._exit(1)


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])))
    os._exit(0)
