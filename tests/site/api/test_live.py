"""The API as programs meet it, on a server of the test's own."""

import json
import os
import subprocess
import sys
import time
import zipfile
from pathlib import Path

from annotation.models import Campaign
from annotation.services.accounts import create_account, create_api_token
from annotation.services.jobs import runner
from annotation.services.voting.practice import record_practice
from tests.site import builders
from tests.site.teams import bearer, released

EXAMPLE = Path(__file__).parents[3] / "examples" / "run_campaign.py"
# Raise these for a longer search.
EXAMPLES = os.environ.get("DAREGA_TEST_FUZZ_EXAMPLES", "3")
PHASES = os.environ.get("DAREGA_TEST_FUZZ_PHASES", "fuzzing")


def test_the_example_runs_a_campaign_from_upload_to_download(live_server, tmp_path):
    token = create_api_token(user=create_account(username="script", administrator=True), name="x")
    (tmp_path / "corpus.knp").write_text(builders.knp_corpus(2), "utf-8")
    options = "pilot corpus.knp --votes 2 --threshold 2 --poll 0.2"
    script = subprocess.Popen(
        [sys.executable, EXAMPLE, *options.split()],
        env=os.environ | {"DAREGA_URL": live_server.url, "DAREGA_TOKEN": token},
        cwd=tmp_path,
    )
    try:
        deadline = time.monotonic() + 90
        while script.poll() is None and time.monotonic() < deadline:
            # The test plays the job runner and the workers.
            for job_id in runner.patrol("runner"):
                runner.run_job(job_id)
            for campaign in Campaign.objects.filter(state="open", workers=None):
                for worker in ("first", "second"):
                    record_practice(campaign=campaign, worker_key=worker, score=4)
                    builders.submit(builders.start(campaign, worker))
            time.sleep(0.1)
    finally:
        script.kill()
    assert script.wait() == 0
    with zipfile.ZipFile(tmp_path / "release.zip") as archive:
        lines = archive.read(next(n for n in archive.namelist() if n.endswith("/questions.jsonl")))
    assert [json.loads(line)["accepted"] for line in lines.splitlines()] == [[builders.BROTHER]] * 2


def test_schemathesis_finds_nothing(live_server, make_campaign, manager, tmp_path):
    campaign = make_campaign(2, quota=1)
    builders.vote(campaign)
    release = released(campaign)
    (tmp_path / "schemathesis.toml").write_text(f"""
[parameters]
"path.campaign_id" = {campaign.id}
"path.number" = {release.number}
"path.job_id" = {release.job_id}
"path.upload_id" = {campaign.uploads.get().id}
"path.question_id" = {campaign.questions.first().id}
"path.worker_id" = {campaign.workers.get().id}
""")
    result = subprocess.run(
        [
            *(Path(sys.executable).with_name("schemathesis"), "run"),
            f"{live_server.url}/api/schema/",
            *("--header", f"Authorization: {bearer(manager)['Authorization']}"),
            *("--seed", "1", "--max-examples", EXAMPLES, "--phases", PHASES, "--no-shrink"),
            "--suppress-health-check=too_slow",  # it times its own generator, on a busy machine
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
