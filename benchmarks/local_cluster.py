"""A real Dask scheduler and workers, each a process of its own that listens only on 127.0.0.1."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

_LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def cluster(workers):
    """The address, and the workers' processes."""
    from distributed import Client

    processes, one_thread = [], dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")

    def start(program, *words):
        command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *words, *_LOCAL]
        processes.append(subprocess.Popen(command, stderr=subprocess.DEVNULL, env=os.environ | one_thread))

    with tempfile.TemporaryDirectory() as folder:
        file, deadline = Path(folder, "scheduler.json"), time.monotonic() + 60
        try:
            start("scheduler", "--port", "0", "--scheduler-file", file)
            while not (file.exists() and file.read_text().rstrip().endswith("}")):
                if time.monotonic() > deadline:
                    raise TimeoutError("the scheduler did not start")
                time.sleep(0.05)
            address = json.loads(file.read_text())["address"]
            for _ in range(workers):
                start("worker", address, "--nthreads", "1", "--no-nanny", "--local-directory", folder)
            with Client(address, set_as_default=False) as client:
                client.wait_for_workers(workers, timeout=60)
            yield address, processes[1:]
        finally:
            for process in processes:
                process.kill()
                process.wait()
