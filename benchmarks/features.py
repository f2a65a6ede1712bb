"""The seconds that each feature takes through each interface, as a Markdown table.

    python -m benchmarks.features KWDLC [--documents 30 30160]

The documents are random triples of the corpus's sentences, and every question gets ten made-up
votes. Work that a job does is timed until the job has finished. Each time also goes to standard
error as soon as it is taken.
"""

import argparse
import json
import sys
from pathlib import Path

from benchmarks.answer_cost import in_django, shell
from benchmarks.intake_scaling import write_documents
from benchmarks.large_campaign import SETTINGS
from benchmarks.manager import INTERFACES, Manager, Seconds
from benchmarks.servers import Site

PAGE, API = "campaigns/1/", "api/campaigns/1/"  # of the campaign that gets the votes
PAGES = (
    *("texts/", "questions/", "instructions/", "marketplace/", "results/", "quality/", "workers/"),
    *("review/", "releases/", "models/", "models/suggestions/", "personal-data/", "log/"),
)
LISTS = ("uploads/", "questions/", "votes/", "workers/", "review-queue/", "search/predicates/")
EXPORTS = {"jsonl": "JSON Lines", "knp": "KNP", "votes": "votes"}
# In documents. The limits keep a large run to about ten minutes.
MOST_ASKED_ABOUT, MOST_RESOLVED, PASTED = 3016, 500, 30
SOUGHT = "こと"  # a fifth of the documents have it
CODES = "print(*VoteSet.objects.values_list('code', flat=True))"


def time_text(manager: Manager, corpus: Path, documents: int) -> None:
    """Time what needs no campaign."""
    manager.command("`--help`", "--help")
    some = manager.site.folder / "some.jsonl"
    write_documents(corpus, min(documents, MOST_ASKED_ABOUT), some)
    feature = f"Build questions from {MOST_ASKED_ABOUT:,} documents at most"
    manager.command(feature, "questions", some)
    manager.python(feature, f"darega.questions({_texts_in(some)})")
    write_documents(corpus, min(documents, MOST_RESOLVED), some)
    feature = f"Resolve {MOST_RESOLVED} documents at most"
    manager.command(feature, "predict", "builtin", some)
    manager.python(feature, f"darega.resolve({_texts_in(some)})")
    lines = some.read_text(encoding="utf-8").splitlines()[:PASTED]
    pasted = "\n".join(json.loads(line)["text"] for line in lines)
    manager.request(f"Resolve {PASTED} pasted documents", "POST", "resolve/", data={"text": pasted})


def time_import(manager: Manager, text: Path) -> None:
    """Make three campaigns of the text. The first gets its votes while it is the only one."""
    manager.command("Create a campaign", "campaign", "create", "paper")
    manager.command("Import", "campaign", "import", "paper", text)
    questions = manager.send("GET", API).json()["progress"]["questions"]
    print(f"The campaign has {questions:,} questions.", file=sys.stderr)
    in_django(manager.site, "-m", "benchmarks.filling", "--complete", questions)
    files = {"files": (text.name, text.read_bytes())}
    manager.request("Create a campaign", "POST", "campaigns/new/", data=SETTINGS | {"name": "page"})
    manager.request("Import", "POST", "campaigns/2/texts/", jobs_of=2, files=files)
    manager.request("Create a campaign", "POST", "api/campaigns/", json={"name": "API"})
    manager.request("Import", "POST", "api/campaigns/3/uploads/", jobs_of=3, files=files)


def time_removal(manager: Manager) -> None:
    """Empty the other two campaigns, so that all later figures are of one campaign's data."""
    confirmed = {"remove": "", "confirmed": ""}
    manager.request("Remove an upload", "POST", "campaigns/2/texts/2/", data=confirmed)
    manager.request("Remove an upload", "DELETE", "api/campaigns/3/uploads/3/")


def time_managing(manager: Manager) -> None:
    manager.command("Status", "campaign", "status", "paper")
    manager.request("Status", "GET", PAGE)
    manager.request("Status", "GET", API)
    for path in (*(PAGE + page for page in PAGES), *(API + listed for listed in LISTS)):
        manager.request("The slowest other page or list", "GET", path)

    manager.command("Search", "campaign", "search", "paper", "--words", SOUGHT)
    manager.request("Search", "GET", f"{PAGE}questions/?q={SOUGHT}")
    manager.request("Search", "GET", f"{API}search/?words={SOUGHT}")

    feature, search = "Exclude all that a search finds", {"words": SOUGHT}
    manager.command(feature, "campaign", "exclude", "paper", "--words", SOUGHT)
    manager.send("POST", API + "inclusions/", json=search)
    manager.request(feature, "POST", f"{PAGE}exclusions/?q={SOUGHT}")
    manager.send("POST", API + "inclusions/", json=search)
    manager.request(feature, "POST", API + "exclusions/", json=search)
    manager.send("POST", API + "inclusions/", json=search)

    feature = "Change the threshold"
    manager.command(feature, "campaign", "threshold", "paper", 7)
    manager.request(feature, "POST", PAGE + "results/threshold/", data={"threshold": 6})
    manager.request(feature, "PATCH", API, json={"threshold": 5})


def time_exports(manager: Manager) -> None:
    for format, name in EXPORTS.items():
        output = manager.site.folder / f"export.{format}"
        options = "--format", format, "--output", output
        manager.command(f"Export {name}", "campaign", "export", "paper", *options)
    votes = manager.site.folder / "export.votes"
    manager.command("Aggregate", "aggregate", votes)
    manager.python("Aggregate", f"darega.aggregate({str(votes)!r})")
    manager.command("Replay", "replay", votes)


def time_releases(manager: Manager) -> None:
    release = manager.command("Publish", "campaign", "publish", "paper").strip()
    manager.request("Publish", "POST", PAGE + "releases/new/", jobs_of=1)
    manager.request("Publish", "POST", API + "releases/", jobs_of=1)
    for campaign in (PAGE, API):
        manager.request("Download a release", "GET", campaign + "releases/1/download/")
    manager.python("Load a release", f"darega.load_release({release!r})")


def time_marketplace(manager: Manager) -> None:
    site, page = manager.site, PAGE + "marketplace/"
    codes = [word for word in shell(site, CODES).split() if word.startswith("DG")]

    feature, order = "Order a link for every set", {"rows": len(codes)}
    manager.command(feature, "campaign", "links", "paper", "--rows", len(codes))
    manager.request(feature, "POST", page, data=order | {"form": "links", "anyway": "on"})
    manager.request(feature, "POST", API + "orders/", json=order)
    feature = "Get an order's file"
    manager.command(feature, "campaign", "order-file", "paper", 1)
    manager.request(feature, "GET", page + "orders/1/1/")
    manager.request(feature, "GET", API + "orders/1/files/1/")

    results = site.folder / "results.csv"
    rows = ["task,worker id,answer", *(f"{n},p{n},{code}" for n, code in enumerate(codes))]
    results.write_text("\n".join(rows))
    files = {"results": (results.name, results.read_bytes())}
    manager.command("Reconcile every set", "campaign", "reconcile", "paper", results)
    manager.command("Remove a result file", "campaign", "remove-results", "paper", 1)
    manager.request("Reconcile every set", "POST", page, data={"form": "results"}, files=files)

    feature = "Erase a worker's data"
    manager.command(feature, "campaign", "erase", "paper", "--worker", "p1", "--yes")
    manager.request(feature, "POST", PAGE + "personal-data/", data={"worker": "p2", "erase": ""})
    manager.request(feature, "POST", API + "personal-data/", json={"worker": "p3"})


def time_backup(manager: Manager) -> None:
    backup, empty = manager.site.folder / "backup.zip", Site()
    manager.command("Back up", "backup", backup)
    try:
        with manager.timing("Restore", "Command"):
            empty.run("restore", backup)
    finally:
        empty.__exit__()


def time_features(corpus: Path, documents: int) -> Seconds:
    with Site() as site:
        manager, text = Manager(site), site.folder / "text.jsonl"
        write_documents(corpus, documents, text)
        time_text(manager, corpus, documents)
        time_import(manager, text)
        for step in (time_removal, time_managing, time_exports, time_releases, time_marketplace):
            step(manager)
        time_backup(manager)
        manager.command("Delete the campaign", "campaign", "delete", "paper", "--yes")
        return manager.seconds


def markdown(runs: list[Seconds]) -> str:
    """A row for each feature. A cell has the seconds of each run."""
    rows = [["Feature", *INTERFACES], ["---"] * (1 + len(INTERFACES))]
    for feature, timed in runs[0].items():
        cells = {name: " / ".join(_rounded(run[feature][name]) for run in runs) for name in timed}
        rows.append([feature, *(cells.get(name, "") for name in INTERFACES)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _rounded(seconds: float) -> str:
    decimals = 2 if seconds < 0.1 else 1 if seconds < 10 else 0
    return f"{max(seconds, 0.01):.{decimals}f}"


def _texts_in(path: Path) -> str:
    """A Python expression for the texts of a JSON Lines file."""
    return f"json.loads(line)['text'] for line in open({str(path)!r}, encoding='utf-8')"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder that holds KWDLC's org/")
    parser.add_argument("--documents", type=int, nargs="+", default=[30, 30160], help="a run each")
    arguments = parser.parse_args()
    print(markdown([time_features(arguments.corpus, count) for count in arguments.documents]))


if __name__ == "__main__":
    main()
