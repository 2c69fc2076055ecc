"""How much disk and memory a job can have."""

import shutil
from contextlib import suppress
from pathlib import Path

import psutil

CONTAINER_LIMITS = ("memory.max", "memory/memory.limit_in_bytes")


def free_disk(folder: Path) -> int:
    return shutil.disk_usage(folder).free


def free_memory() -> int:
    free = int(psutil.virtual_memory().available)
    for name in CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            free = min(free, int(Path("/sys/fs/cgroup", name).read_text()))
    return free
