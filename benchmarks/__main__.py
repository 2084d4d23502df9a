"""Prints a Markdown table, and fails if an output is wrong or a goal is missed."""

import pkgutil
import sys
from importlib import import_module

from benchmarks import jobs
from benchmarks.inputs import FOLDER

JOBS = {
    name: job
    for module in pkgutil.iter_modules(jobs.__path__)
    for name, job in import_module(f"benchmarks.jobs.{module.name}").JOBS.items()
}


def main(names: list[str]) -> int:
    if unknown := set(names) - set(JOBS):
        sys.exit(f"no such job: {', '.join(unknown)}. Jobs: {', '.join(JOBS)}")
    FOLDER.mkdir(parents=True, exist_ok=True)
    print("| Job | mdscli | Peer | Result (goal) | Check |\n|---|---|---|---|---|")
    missed = 0
    for name in names or JOBS:
        mine, peer, result, met, remark = JOBS[name]()
        missed += not met
        print(f"| {name} | {mine} | {peer} | {result}{'' if met else ' MISSED'} | {remark} |", flush=True)
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
