"""How long a worker waits for the campaign's lock while a manager's large commands run.

    python -m benchmarks.waits

Run it on a scratch home that `benchmarks.filling` has grown. It changes that data.
"""

import resource
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from annotation.config import startup

startup.load()

from annotation.models import Campaign  # noqa: E402
from annotation.services.voting import places  # noqa: E402

ROWS = 100_000
# The first rows are of people who came as several workers: one as 500, and 500 as three each.
ALIASES = [0] * 500 + [1 + row // 3 for row in range(1500)]


def run_beside_a_worker(campaign: Campaign, command: str, *arguments: object) -> None:
    """Run a command, and meanwhile take the lock as answers do, twenty times a second."""
    line = [sys.executable, "-m", "annotation.cli", "campaign", command, campaign.name, *arguments]
    cpu, started, waits = _children_cpu(), time.perf_counter(), []
    with subprocess.Popen(list(map(str, line)), stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            asked = time.perf_counter()
            with places.locked(campaign.id):
                waits.append(time.perf_counter() - asked)
            time.sleep(0.05)
    if process.returncode:
        raise RuntimeError(f"{command} failed")
    print(
        f"{command}: {time.perf_counter() - started:.1f} s, {_children_cpu() - cpu:.1f} CPU-s, "
        f"longest of {len(waits)} waits {max(waits):.2f} s",
        flush=True,
    )


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def write_results(campaign: Campaign, path: Path) -> None:
    codes = campaign.sets.exclude(code=None).order_by("id").values_list("code", flat=True)[:ROWS]
    with path.open("w", encoding="utf-8") as file:
        print("作業ID,ワーカーID,回答", file=file)
        for row, code in enumerate(codes):
            print(f"{row},id{ALIASES[row] if row < len(ALIASES) else row},{code}", file=file)


def main() -> None:
    campaign = Campaign.objects.get()
    with TemporaryDirectory() as folder:
        results = Path(folder, "results.csv")
        write_results(campaign, results)
        run_beside_a_worker(campaign, "links", "--rows", ROWS, "--yes")
        run_beside_a_worker(campaign, "reconcile", results)
        run_beside_a_worker(campaign, "remove-results", campaign.result_files.latest("id").id)
    run_beside_a_worker(campaign, "publish")


if __name__ == "__main__":
    main()
