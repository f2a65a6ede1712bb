"""Run a campaign from upload to download through the API alone. Needs `requests`.

export DAREGA_URL=http://127.0.0.1:8000 DAREGA_TOKEN=darega_…
python examples/run_campaign.py "My pilot" texts.txt --votes 3 --threshold 2
"""

import argparse
import hashlib
import os
import sys
import time
from pathlib import Path
from typing import Any

import requests


def call(method: str, path: str, **options: Any) -> requests.Response:
    response = requests.request(
        method,
        f"{os.environ['DAREGA_URL'].rstrip('/')}/api/{path}",
        headers={"Authorization": f"Bearer {os.environ['DAREGA_TOKEN']}"},
        timeout=300,
        **options,
    )
    if not response.ok:
        sys.exit(f"{method} {path}: {response.status_code} {response.text}")
    return response


def wait_for(campaign: str, job: dict[str, Any]) -> None:
    while not job["finished"]:
        time.sleep(0.5)
        job = call("GET", f"{campaign}/jobs/{job['id']}/").json()
    if job["error"]:
        sys.exit(job["error"])


def main(name: str, file: Path, votes: int, threshold: int, out: Path, poll: float) -> None:
    settings = {"name": name, "quota": votes, "threshold": threshold}
    campaign = f"campaigns/{call('POST', 'campaigns/', json=settings).json()['id']}"

    with file.open("rb") as content:
        upload = call("POST", f"{campaign}/uploads/", files={"files": content}).json()
    wait_for(campaign, upload["job"])

    state = call("PUT", f"{campaign}/state/", json={"state": "open"}).json()
    print(f"Send workers to {state['workers_link']}", flush=True)
    # Closing the campaign on its page ends the wait too.
    while state["statuses"]["collecting"]:
        time.sleep(poll)
        state = call("GET", f"{campaign}/").json()
        print("{votes} of {votes_wanted} votes".format(**state["progress"]), file=sys.stderr)
    call("PUT", f"{campaign}/state/", json={"state": "closed"})

    release = call("POST", f"{campaign}/releases/").json()
    wait_for(campaign, release["job"])
    release = call("GET", f"{campaign}/releases/{release['number']}/").json()
    archive = call("GET", f"{campaign}/releases/{release['number']}/download/").content
    if hashlib.sha256(archive).hexdigest() != release["sha256"]:
        sys.exit("The download is damaged. Fetch it again from the campaign's Releases page.")
    out.write_bytes(archive)
    print(f"Saved {out}. Labels: {release['counts']['accepted']}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("name")
    parser.add_argument("file", type=Path)
    parser.add_argument("--votes", type=int, default=10)
    parser.add_argument("--threshold", type=int, default=5)
    parser.add_argument("--out", type=Path, default=Path("release.zip"))
    parser.add_argument("--poll", type=float, default=30, help="seconds between progress checks")
    arguments = parser.parse_args()
    if not os.environ.keys() >= {"DAREGA_URL", "DAREGA_TOKEN"}:
        parser.error("set DAREGA_URL and DAREGA_TOKEN")
    main(**vars(arguments))
