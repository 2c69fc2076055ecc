"""Run `measure()` of every bench_*.py, or of those whose names hold one of the arguments."""

import importlib
import os
import pkgutil
import platform
import sys

import benchmarks


def main() -> None:
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| Benchmark | handtables | Baseline | Result | Target | Met |\n" + "|---" * 6 + "|")
    for module in pkgutil.iter_modules(benchmarks.__path__):
        wanted = any(word in module.name for word in sys.argv[1:] or [""])
        if module.name.startswith("bench_") and wanted:
            for result in importlib.import_module(f"benchmarks.{module.name}").measure():
                print(result.row(), flush=True)


main()
