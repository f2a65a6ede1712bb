"""Memory and CPU time of switching a large campaign to the adaptive rule, and of its suggestions.

    python -m benchmarks.votes_refit KWDLC [--questions 100000]

Each question has ten made-up votes, and each set of ten questions had a worker of its own.
"""

import argparse
import shutil
from pathlib import Path

from benchmarks.answer_cost import in_django, shell
from benchmarks.servers import Site

SWITCH = """
import io, resource, time
from annotation.models import Campaign
from annotation.selectors.suggestions import agreements_of, disputed
from annotation.services.campaigns import change_settings
from annotation.services.jobs.runner import see_through
from annotation.services.training.suggestions import suggest_by_file
from annotation.services.voting.screening import assess

def timed(name, work):
    before = time.process_time()
    result = work()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{name}: {time.process_time() - before:.1f} s, peak so far {peak:.0f} MB", flush=True)
    return result

campaign = change_settings(campaign=Campaign.objects.get(), user=None, rule="adaptive")
timed("switch", lambda: assess(campaign.id))
campaign.refresh_from_db()
rows = "".join(f"q{pk},author\\n" for pk in campaign.questions.values_list("id", flat=True))
content = io.BytesIO(f"question,label\\n{rows}".encode())
added = suggest_by_file(campaign=campaign, user=None, file_name="a.csv", content=content)
timed("read suggestions", lambda: see_through(added.job))
timed("compare them", lambda: agreements_of(campaign, added))
timed("count disputes", lambda: disputed(campaign).count())
"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="KWDLC's folder, with knp/")
    parser.add_argument("--questions", type=int, default=100_000)
    args = parser.parse_args()
    site = Site()
    site.run("campaign", "create", "large", "--quality-control", "off")
    site.run("campaign", "import", "large", *sorted(args.corpus.glob("knp/*/*.knp"))[:300])
    sizes = "--questions", args.questions, "--complete", args.questions
    in_django(site, "-m", "benchmarks.filling", *sizes)
    print(shell(site, SWITCH))
    shutil.rmtree(site.folder)


if __name__ == "__main__":
    main()
