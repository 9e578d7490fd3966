"""A Dask cluster: one of our own on loopback, or the user's."""

import logging
import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import dask
import distributed
from distributed.system import MEMORY_LIMIT

from cformc.commands.study.crawling import worker
from cosmic_lang.diagnostics import CformcError, Diagnostic

Client = Any
"""A `distributed.Client`, whose methods have no types."""

_MOST_DEFAULT_WORKERS = 8
_BYTES_PER_WORKER = 3 * 2**29
_CONNECT_SECONDS = 15
_LOOPBACK = "127.0.0.1"
_DASK_SETTINGS = {
    "distributed.worker.profile.enabled": False,
    # Its watch on itself would wake each process fifty times a second.
    "distributed.admin.tick.interval": "1s",
    "distributed.admin.system-monitor.interval": "10s",
    # With its own setting, a worker gives each page's memory back to the system, and asks for it again.
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": None,
    # Or it keeps its last thousand messages, each with the pages of a task.
    "distributed.admin.low-level-log-length": 0,
}


def default_workers() -> int:
    """One a processor, as far as memory allows."""
    return max(1, min(os.cpu_count() or 1, MEMORY_LIMIT // _BYTES_PER_WORKER, _MOST_DEFAULT_WORKERS))


@contextmanager
def connected(scheduler: str | None, workers: int) -> Iterator[Client]:
    """A client of the scheduler at an address, or without one, of that many new workers on this machine."""
    library: Any = distributed
    # What goes wrong is told once, in our words.
    for name in ("distributed", "tornado", "asyncio"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    with ExitStack() as stack:
        stack.enter_context(dask.config.set(_DASK_SETTINGS))
        if scheduler is None:
            cluster = library.LocalCluster(
                n_workers=workers,
                threads_per_worker=1,
                # By default Dask would listen on every interface.
                host=_LOOPBACK,
                dashboard_address=f"{_LOOPBACK}:0",
                scheduler_kwargs={"dashboard": False},
                # The memory is used by each worker's crawler, which Dask does not see.
                memory_limit=0,
                local_directory=stack.enter_context(tempfile.TemporaryDirectory(prefix="cformc-dask-")),
                silence_logs=logging.CRITICAL,
                preload=[worker.__name__],
            )
            stack.enter_context(cluster)
        try:
            client = library.Client(scheduler or cluster, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError, TypeError) as error:
            help = "give the address that `dask scheduler` prints, such as `tcp://10.0.0.5:8786`"
            message = f"cannot reach a Dask scheduler at `{scheduler}`"
            raise CformcError(Diagnostic("no-scheduler", message, help=help, notes=(str(error),))) from None
        stack.callback(client.close)
        yield client


def scheduler_lost() -> CformcError:
    """The error for a cluster that has gone in the middle of a run."""
    help = "run the command again: every finished site is kept"
    return CformcError(Diagnostic("no-scheduler", "the Dask scheduler has gone", help=help))
