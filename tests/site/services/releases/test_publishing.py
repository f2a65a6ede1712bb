import csv
import hashlib
import io
import json
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pyknp
import pytest
import rhoknp
from django.core.exceptions import ValidationError
from django.db import connection

from annotation.selectors import exports
from annotation.selectors.snapshot import snapshot
from annotation.services.campaigns import change_settings
from annotation.services.jobs.runner import see_through
from annotation.services.releases.publishing import publish
from annotation.services.texts.selection import set_excluded
from tests.site import builders
from tests.site.builders import AUTHOR, BOOK, BROTHER, OTHER, SISTER, UNSPECIFIED, vote


def released(campaign, **options):
    release = publish(campaign=campaign, user=None, **options)
    see_through(release.job)
    release.refresh_from_db()
    return release


def files_of(release, completed=False):
    with zipfile.ZipFile(release.completed_path if completed else release.path) as archive:
        return {name.split("/", 1)[1]: archive.read(name) for name in archive.namelist()}


def rows(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


@pytest.mark.parametrize(
    ("ticks", "tags"),
    [
        ([SISTER], [("妹", 1, None)]),
        ([BROTHER, SISTER], [("兄", 0, None), ("妹", 1, "AND")]),
        ([SISTER, BOOK], [("妹", 1, None), ("本0", 2, "？")]),
        ([AUTHOR], [("著者", None, None)]),
        ([UNSPECIFIED], [("不特定:物", None, None)]),
    ],
)
def test_rhoknp_and_pyknp_find_the_crowds_arguments_and_no_others(make_campaign, ticks, tags):
    campaign = make_campaign(1, quota=1)
    vote(campaign, *ticks, unspecified_type="物" * (UNSPECIFIED in ticks))
    knp = files_of(released(campaign))["knp/doc0.knp"].decode()

    *others, predicate = rhoknp.Document.from_knp(knp).base_phrases
    found = [(t.target, t.base_phrase_index, t.mode and t.mode.value) for t in predicate.rel_tags]
    assert found == tags
    assert len(predicate.pas.get_arguments("ガ", relax=False)) == len(tags)
    assert not any(phrase.rel_tags for phrase in others)
    (predicate,) = pyknp.BList(knp[knp.index("# S-ID:doc0-2") :]).tag_list()
    assert [(r.atype, r.target) for r in predicate.features.rels] == [("ガ", t[0]) for t in tags]

    def without_tags(text):
        return re.sub(r" ?<rel [^>]*>| darega:1", "", text)

    assert without_tags(knp).split() == without_tags(builders.knp_document(0)).split()


def test_a_release_lists_what_is_labelled_and_holds_nothing_excluded(make_campaign):
    campaign = make_campaign(3, quota=1, set_size=1)
    vote(campaign, BROTHER)
    vote(campaign, OTHER, other_text="=1+1")
    vote(campaign, BROTHER)
    set_excluded(target=campaign.documents.get(name="doc2"), excluded=True)
    files = files_of(released(campaign))

    assert [(row["file"], row["phrase"]) for row in rows(files["labelled.csv"])] == [
        ("doc0.knp", "4")
    ]
    assert [row["other_text"] for row in rows(files["votes.csv"])] == ["", "'=1+1"]
    assert files["id/all.id"] == b"doc0\ndoc1\n"
    assert not any(b"doc2" in data for data in files.values())
    assert b"without a tag is unknown" in files["README.md"]
    for line in files.pop("SHA256SUMS").decode().splitlines():
        checksum, name = line.split("  ")
        assert hashlib.sha256(files.pop(name)).hexdigest() == checksum
    assert not files


def test_a_release_keeps_the_threshold_it_was_published_with_and_never_changes(make_campaign):
    campaign = make_campaign(1, quota=3, threshold=2)
    vote(campaign, BROTHER, times=2)
    vote(campaign, SISTER)
    first = publish(campaign=campaign, user=None)
    change_settings(campaign=campaign, user=None, threshold=3)
    see_through(first.job)
    first.refresh_from_db()
    change_settings(campaign=campaign, user=None, threshold=1)

    assert released(campaign).number == 2
    assert json.loads(files_of(first)["questions.jsonl"])["accepted"] == [BROTHER]
    assert hashlib.sha256(first.path.read_bytes()).hexdigest() == first.sha256


def test_there_is_no_release_without_a_label(make_campaign):
    with pytest.raises(ValidationError, match="No label"):
        publish(campaign=make_campaign(1), user=None)


def test_voting_goes_on_during_an_export_which_sees_none_of_it(make_campaign):
    campaign = make_campaign(1)

    def vote_elsewhere():
        vote(campaign)
        connection.close()

    with snapshot(), ThreadPoolExecutor() as pool:
        before = list(exports.question_lines(campaign))
        pool.submit(vote_elsewhere).result(timeout=10)
        assert list(exports.question_lines(campaign)) == before
    assert builders.counted(campaign) == [1]
