"""A release in researchers' hands."""

import json
import zipfile
from math import nan

import pandas
import pytest

from annotation.models import Vote
from annotation.services.texts.selection import set_excluded
from tests.site import builders
from tests.site.builders import UNSPECIFIED
from tests.site.teams import released

FIRST_CHUNK = 10 << 20  # bytes, from which `datasets` guesses a file's types


@pytest.fixture
def unpacked(tmp_path):
    def unpack(campaign):
        release = released(campaign)
        with zipfile.ZipFile(release.path) as archive:
            archive.extractall(tmp_path)
        return tmp_path / release.name

    return unpack


def without_nulls(record):
    options = [{k: v for k, v in option.items() if v is not None} for option in record["options"]]
    metadata = {k: v for k, v in (record.pop("metadata") or {}).items() if v is not None}
    return record | {"options": options} | ({"metadata": metadata} if metadata else {})


def test_datasets_and_pandas_load_a_release_whose_only_label_comes_late(
    make_campaign, unpacked, tmp_path, monkeypatch
):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "cache"))
    import datasets

    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    campaign = make_campaign(40, quota=1)
    *early, last = campaign.documents.order_by("id")
    for number, document in enumerate(early):  # long ones are quicker to import than many
        document.text += "あ" * 100_000
        document.name = f"{number:03}"
        document.metadata = {'店: "A"': "007"} if number else {"日付": "4月"}
        document.save()
    campaign.questions.exclude(document=last).update(asked=False)
    builders.vote(campaign, UNSPECIFIED, unspecified_type="物")
    campaign.questions.update(asked=True)
    folder = unpacked(campaign)
    lines = (folder / "questions.jsonl").read_bytes()
    assert min(lines.index(b'"type"'), lines.index(b'"strengths": [[')) > FIRST_CHUNK
    records = [json.loads(line) for line in lines.splitlines()]

    loaded = datasets.load_dataset(str(folder), split="questions", cache_dir=tmp_path / "cache")
    assert [without_nulls(record) for record in loaded] == records
    for split, ours in {"train": "train", "validation": "dev", "test": "test"}.items():
        part = datasets.load_dataset(str(folder), split=split, cache_dir=tmp_path / "cache")
        assert list(part["id"]) == [record["id"] for record in records if record["split"] == ours]
    frame = pandas.read_json(folder / "questions.jsonl", lines=True, dtype=False)
    assert list(map(without_nulls, frame.replace({nan: None}).to_dict("records"))) == records
    votes = pandas.read_csv(folder / "votes.csv")
    assert list(votes["question"]) == [records[-1]["id"]]


def test_a_document_keeps_its_split_as_others_come_and_go(make_campaign, unpacked):
    def splits():
        folder = unpacked(campaign) / "id"
        return {s: set((folder / f"{s}.id").read_text().split()) for s in ("train", "dev", "test")}

    campaign = make_campaign(40, quota=1)
    builders.vote(campaign)
    before = splits()
    set_excluded(target=campaign.documents.get(name="doc0"), excluded=True)
    builders.imported(campaign, builders.knp_corpus(60))
    after = splits()
    assert all(ids and ids - {"doc0"} <= after[split] for split, ids in before.items())
    assert sum(map(len, after.values())) == len(set().union(*after.values())) == 59


def test_a_release_does_not_tell_which_questions_are_checks(make_campaign, unpacked):
    campaign = make_campaign(1, quota=3, threshold=1)
    builders.vote(campaign, times=3)
    for vote, standing in zip(Vote.objects.all(), ("check", "spare"), strict=False):
        vote.standing = standing
        vote.save()
    uncounted = pandas.read_csv(unpacked(campaign) / "uncounted-votes.csv")
    assert list(uncounted["standing"]) == ["spare"]
