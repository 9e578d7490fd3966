"""A study of archives sends any number of tasks, so none may stay in memory."""

import gc
import os
import tracemalloc

from cformc.commands.study.archives.mapping import mapped
from cformc.commands.study.crawling.cluster import connected

TASKS, TASK_BYTES = 40, 200_000


def test_a_finished_task_is_not_kept():
    with connected(None, 1) as client:
        tracemalloc.start()
        try:
            batches = ([os.urandom(TASK_BYTES)] for _ in range(TASKS))
            assert sum(batch == results for batch, results in mapped(client, sorted, batches)) == TASKS
            gc.collect()
            kept, _ = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
    assert kept < TASKS * TASK_BYTES / 2
