"""What a release holds, and what it must not."""

import json
import re

import pytest
import rhoknp
import udapi
from cohesion_tools.evaluators.cohesion import CohesionEvaluator
from cohesion_tools.extractors import PasExtractor
from django.urls import reverse
from markdown_it import MarkdownIt
from rhoknp.cohesion import ExophoraReferentType
from typer.testing import CliRunner

from annotation.cli import aggregate
from annotation.cli.campaign import app
from annotation.models import Campaign, Job, Vote
from annotation.services.campaigns import change_settings, set_state
from annotation.services.jobs.runner import see_through
from annotation.services.releases.publishing import publish
from annotation.services.voting.workers import block_worker
from nlp.versions import VERSION
from tests.site import builders
from tests.site.builders import BROTHER, NONE, OTHER, SISTER, vote
from tests.site.services.releases.test_publishing import files_of, released, rows
from tests.site.teams import bearer, browser_of, member


def records(content):
    return [json.loads(line) for line in content.decode().split("\n")[:-1]]


def test_the_card_gives_peoples_words_as_text_and_the_cases_that_are_held(make_campaign):
    name = "R&D <2024> Tom's ![x](https://example.org/x.png) `a`"
    notice = "# 注意\n```\n<img src=x>"
    campaign = make_campaign(1, quota=1, name=name, notice=notice, price_per_set=12)
    change_settings(campaign=campaign, user=None, cases=["ガ", "ヲ"])
    vote(campaign)
    files = files_of(released(campaign, licence="CC BY 4.0 *only*"))
    card = files["README.md"].decode().split("\n---\n", 1)[1]
    tokens = MarkdownIt().parse(card)
    assert tokens[1].children[0].content == name
    blocks = [token.content for token in tokens if token.type == "fence"]
    assert "CC BY 4.0 *only*\n" in blocks
    assert any(notice in block for block in blocks)
    assert "<img" not in MarkdownIt().render(card)
    assert "Omitted arguments (ガ)" in card
    assert "| ¥12 |" in card
    manifest = json.loads(files["release.json"])
    assert (manifest["format"], manifest["darega"]) == (2, VERSION)
    assert re.fullmatch("[0-9a-f]{12}", manifest["analyser"])


def test_a_pilot_ships_only_the_documents_that_it_asks_about(make_campaign):
    campaign = make_campaign(12, quota=1, sample_size=2)
    vote(campaign)
    release = released(campaign)
    files = files_of(release)
    asked = {record["document"] for record in records(files["questions.jsonl"])}
    assert {name[4:-4] for name in files if name.startswith("knp/")} == asked
    assert release.counts["documents"] == len(records(files["documents.jsonl"])) == 2


def test_the_votes_name_only_questions_that_the_release_has(make_campaign):
    campaign = make_campaign(3, quota=1)
    vote(campaign)
    campaign.questions.filter(document__name="doc1").update(asked=False)
    files = files_of(released(campaign))
    questions = [record["id"] for record in records(files["questions.jsonl"])]
    assert [row["question"] for row in rows(files["votes.csv"])] == questions
    assert len(questions) == 2


def test_what_a_withdrawn_worker_typed_stays_out(make_campaign):
    campaign = make_campaign(1, quota=1)
    vote(campaign, OTHER, other_text="090-0000-0000")
    block_worker(worker=Vote.objects.get().worker, user=None)
    vote(campaign)
    files = files_of(released(campaign))
    assert [row["standing"] for row in rows(files["uncounted-votes.csv"])] == ["withdrawn"]
    assert not any(b"090-0000" in content for content in files.values())
    Vote.objects.filter(standing="withdrawn").update(standing="check")
    export = CliRunner().invoke(app, ["export", campaign.name, "--format", "uncounted-votes"])
    assert [row["other_text"] for row in rows(export.stdout_bytes)] == [""]


def test_a_dialogue_names_its_speakers_and_keeps_its_columns_and_split(manager):
    campaign = builders.draft_campaign(manager, quota=1)
    lines = ["山田：昨日、本を買いました。", "佐藤：もう読みましたか。"] * 2
    builders.imported(campaign, "\n".join(lines), "talk.txt")
    campaign.documents.update(split="test", metadata={'店 "A"': "東京"})
    vote(set_state(campaign=campaign, user=None, state="open"))
    files = files_of(released(campaign))
    questions = records(files["data/test.jsonl"])
    assert {record["speaker"] for record in questions} == {"Aさん", "Bさん"}
    for record in questions:
        assert record["shown"]["start"] <= record["blank"] <= record["predicate"]["start"]
        assert record["metadata"] == {'店 "A"': "東京"}
    knp = next(content for name, content in files.items() if name.startswith("knp/"))
    assert "speaker:Bさん" in knp.decode()
    assert not any("山田".encode() in content for content in files.values())
    corpus = udapi.Document()
    corpus.from_conllu_string(files["corpus.conllu"].decode())
    zeros = [node for tree in corpus.trees for node in tree.empty_nodes]
    assert [zero.misc["Question"] for zero in zeros] == [record["id"] for record in questions]


@pytest.fixture
def half_labelled(make_campaign):
    """読んだ has the label 妹 in doc0, has no subject in doc1, and is unknown in doc2."""
    campaign = make_campaign(3, quota=1, set_size=1)
    vote(campaign, SISTER)
    vote(campaign, NONE)
    return campaign


def test_cohesion_tools_learns_the_labels_and_the_models_answers_from_a_completed_release(
    half_labelled, manager
):
    release = released(half_labelled)
    vote(half_labelled, BROTHER)  # after publishing, so it is no label here
    researcher = member(half_labelled, "researcher")
    client, address = browser_of(researcher), reverse("completed", args=[half_labelled.id, 1])
    assert client.get(address).status_code == 404
    client.post(address)
    client.post(address)
    see_through(Job.objects.get(kind=Job.Kind.COMPLETE))
    api = reverse("api-completed", args=[half_labelled.id, 1])
    content = client.get(api, headers=bearer(researcher)).getvalue()
    assert content == client.get(address).getvalue() == release.completed_path.read_bytes()

    files = files_of(release, completed=True)
    documents = [rhoknp.Document.from_knp(files[f"knp/doc{n}.knp"].decode()) for n in range(3)]
    outside = [ExophoraReferentType.WRITER, ExophoraReferentType.READER]
    extractor = PasExtractor(["ガ", "ヲ", "ニ"], outside)
    for document in documents:
        targets = [p.text for p in document.base_phrases if extractor.is_target(p)]
        assert targets == ["買った。", "読んだ。"]
        assert ["体言" in p.features for p in document.base_phrases] == [True] * 3 + [False] * 2
        assert extractor.extract_rels(document.base_phrases[3])["ガ"]
        assert "ガ" in document.base_phrases[3].features["darega-model"]
    labelled, empty, unknown = (document.base_phrases[4] for document in documents)
    assert list(map(str, extractor.extract_rels(labelled)["ガ"])) == ["妹が"]
    assert not extractor.extract_rels(empty)["ガ"]
    assert ["ガ" in p.features.get("darega-model", "") for p in (labelled, empty, unknown)] == [
        *(False, False, True)
    ]
    evaluator = CohesionEvaluator(tasks=["pas"], exophora_referent_types=outside, pas_cases=["ガ"])
    assert evaluator.run(documents, documents).to_dict()["pas_ガ"]["all"].f1 == 1


def test_the_command_completes_the_present_state_and_plain_knp_stays_plain(half_labelled):
    def exported(format):
        return CliRunner().invoke(app, ["export", half_labelled.name, "--format", format]).stdout

    assert exported("knp").count("<rel ") == 1
    release = released(half_labelled)
    CliRunner().invoke(app, ["complete-release", half_labelled.name, "1"])
    files = files_of(release, completed=True)
    assert exported("knp-completed") == "".join(files[f"knp/doc{n}.knp"].decode() for n in range(3))


def test_an_assisted_label_says_so_and_the_crowds_own_decision_can_be_rebuilt(
    make_campaign, tmp_path
):
    campaign = make_campaign(2, quota=2, rule="skill")
    vote(campaign, SISTER, times=2)
    see_through(publish(campaign=campaign, user=None).job)  # fits, so the marks below stay
    Campaign.objects.update(rule="assisted")
    job = campaign.jobs.first()
    campaign.suggestion_sets.create(job=job, name="try *1*", origin="llm.csv", assists=True)
    campaign.questions.filter(document__name="doc0").update(assisted=True, suggested=SISTER)
    files = files_of(released(campaign))
    marks = [(r["assisted"], r["suggestion"]) for r in records(files["questions.jsonl"])]
    assert marks == [(True, SISTER), (False, None)]
    assert [row["assisted"] for row in rows(files["labelled.csv"])] == ["True", "False"]
    assert files["corpus.conllu"].count(b"Assisted=Yes") == 1
    assert (
        "settle 1 of the questions.** The model was `try *1*: llm.csv`"
        in files["README.md"].decode()
    )
    for name in ("votes.csv", "options.csv"):
        (tmp_path / name).write_bytes(files[name])
    paths = [str(tmp_path / "votes.csv"), "--options", str(tmp_path / "options.csv")]
    decisions = rows(CliRunner().invoke(aggregate.app, paths).stdout_bytes)
    assert [row["label"] for row in decisions] == ["phrase:2-3"] * 2
