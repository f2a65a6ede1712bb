import shutil

import pytest

from nlp.document import RawDocument
from nlp.problems import InputError
from nlp.resolver.cards import BUILTIN, read_card
from nlp.resolver.material import gather
from nlp.resolver.records import to_records
from nlp.resolver.settings import Regime, Settings
from nlp.resolver.trained import Resolver
from nlp.resolver.training import train
from nlp.training.hardware import is_gpu
from nlp.training.progress import Cancelled
from tests.nlp.tiny_models import quick_settings, stories, story, write_encoder, write_release

ASKING = story("先生", "本", "また来てください。")


def answers(model, text):
    ((document, found),) = Resolver.load(model).predict_each([RawDocument("d", text)])
    records = to_records(document, found)
    return {
        (r["predicate"]["text"], r["case"], r["argument"].get("text", r["argument"]["kind"]))
        for r in records
    }


def test_it_learns_from_experts(model):
    card = read_card(model)
    assert card.test["ガ:zero"]["f1"] > 0.9
    assert card.curve[-1].loss < card.curve[0].loss / 5
    assert card.curve[-1].dev_score == card.dev["ガ:zero"]["f1"]
    assert not card.simulated
    assert answers(model, ASKING) == {
        ("買った", "ガ", "先生"),
        ("買った", "ヲ", "本"),
        ("来てください", "ガ", "reader"),
    }
    assert {path.suffix for path in model.iterdir()} == {".json", ".safetensors"}


@pytest.mark.parametrize("soft_targets", [False, True])
def test_a_release_alone_teaches_only_omitted_subjects(encoder, release, tmp_path, soft_targets):
    card = train(quick_settings(encoder, soft_targets=soft_targets), out=tmp_path, crowd=[release])
    assert card.test["ガ:zero"]["f1"] > 0.9
    assert answers(tmp_path, ASKING) == {("来てください", "ガ", "reader")}
    ((argument,),) = Resolver.load(tmp_path).predict([RawDocument("d", ASKING)])
    assert argument.probability == pytest.approx(0.7 if soft_targets else 1, abs=0.12)


@pytest.mark.parametrize("architecture", ["xlm-roberta", "deberta-v2", "modernbert"])
def test_other_architectures_learn(architecture, corpus, tmp_path):
    encoder = write_encoder(tmp_path / "encoder", architecture)
    train(quick_settings(encoder, epochs=8), out=tmp_path / "model", expert=[corpus])
    assert ("来てください", "ガ", "reader") in answers(tmp_path / "model", ASKING)


def test_each_regime_takes_the_crowd_in_its_own_epochs(encoder, corpus, release, tmp_path):
    def steps(regime):
        epochs, settings = [], quick_settings(encoder, regime=regime, epochs=2)
        data = {"expert": [corpus], "crowd": [release]}
        train(
            settings, out=tmp_path / str(regime), progress=lambda p: epochs.append(p.epoch), **data
        )
        return epochs.count(1), epochs.count(2)

    (alone, _), (mixed, again) = steps(Regime.EXPERT), steps(Regime.MIXED)
    assert alone < mixed == again
    assert steps(None) == (mixed, alone)


def test_simulated_labels_mark_a_model_and_those_that_go_on_from_it(
    encoder, records, corpus, tmp_path
):
    release = write_release(tmp_path / "r.zip", [r | {"source": "simulation"} for r in records])
    train(quick_settings(encoder, epochs=1), out=tmp_path / "first", crowd=[release])
    train(quick_settings(tmp_path / "first", epochs=1), out=tmp_path / "second", expert=[corpus])
    assert read_card(tmp_path / "first").simulated
    assert read_card(tmp_path / "second").simulated


def test_a_cancelled_training_resumes_to_the_same_model(encoder, corpus, model, tmp_path):
    def cancel(progress):
        if progress.step == 20:
            raise Cancelled

    settings, steps = quick_settings(encoder), []
    with pytest.raises(Cancelled):
        train(settings, out=tmp_path, expert=[corpus], progress=cancel)
    with pytest.raises(InputError, match="not a whole resolver"):
        Resolver.load(tmp_path)
    with pytest.raises(InputError, match="resume"):
        train(settings, out=tmp_path, expert=[corpus])
    with pytest.raises(InputError, match="other data or settings"):
        train(settings._replace(coreference=False), out=tmp_path, expert=[corpus], resume=True)
    train(settings, out=tmp_path, expert=[corpus], resume=True, progress=steps.append)
    assert steps[0].step == 21
    if not is_gpu():  # whose kernels do not add up in a fixed order
        for name in ("model.safetensors", "scorer.safetensors", "darega.json"):
            assert (tmp_path / name).read_bytes() == (model / name).read_bytes()


@pytest.mark.parametrize("resume", [False, True])
def test_it_overwrites_nothing(encoder, corpus, model, tmp_path, resume):
    shutil.copytree(encoder, tmp_path / "mine")
    for out, message in ((model, "finished model"), (tmp_path / "mine", "not empty")):
        with pytest.raises(InputError, match=message):
            train(quick_settings(encoder), out=out, expert=[corpus], resume=resume)


def test_no_text_that_is_measured_on_is_trained_on(corpus, records, tmp_path):
    release = write_release(tmp_path / "r.zip", [r | {"split": "train"} for r in records])
    material = gather(Settings(), [corpus], [release])
    measured = {document.text for document in material.dev.documents + material.test.documents}
    assert measured & {record["text"] for record in records}
    assert material.crowd
    assert not measured & {x.candidates.document.text for x in material.crowd + material.expert}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"regime": Regime.MIXED}, "needs an expert corpus"),
        ({"threshold": 8}, "no accepted question"),
        ({"frozen_layers": 2}, "only 2 layers"),
        ({"layers": 3}, "only 2 layers"),
    ],
)
def test_impossible_settings_name_their_cause(encoder, release, tmp_path, changes, message):
    with pytest.raises(InputError, match=message):
        train(quick_settings(encoder)._replace(**changes), out=tmp_path, crowd=[release])


def test_a_corpus_that_is_all_held_out_is_refused(encoder, corpus, tmp_path):
    copy = shutil.copytree(corpus, tmp_path / "corpus")
    shutil.copy(copy / "id/train.id", copy / "id/dev.id")
    with pytest.raises(InputError, match="also a dev or test"):
        train(quick_settings(encoder), out=tmp_path / "model", expert=[copy])


def test_a_second_training_cannot_take_the_folder_of_one_that_runs(encoder, corpus, tmp_path):
    def start(**options):
        train(quick_settings(encoder), out=tmp_path, expert=[corpus], **options)

    with pytest.raises(InputError, match="Another training"):
        start(progress=lambda _: start())


def test_several_releases_all_teach_and_a_repeated_question_counts_once(records, tmp_path):
    first = write_release(tmp_path / "a.zip", records[:60])
    second = write_release(tmp_path / "b.zip", [r | {"source": "reviewer"} for r in records[40:]])
    material = gather(Settings(), [], [first, second])
    labels = material.crowd_labels + material.dev.labels + material.test.labels
    assert len(labels) == len(records)
    assert sum(label.source == "crowd" for label in labels) == 40


def test_a_student_learns_from_plain_texts_what_only_its_teacher_knows(
    encoder, model, records, tmp_path
):
    release = write_release(tmp_path / "r.zip", records[:12])  # which says nothing of ヲ
    texts = [RawDocument("", text) for text, *_ in stories()]
    settings = quick_settings(encoder, teacher=str(model), frozen_layers=0, feed_forward=48)
    card = train(settings._replace(epochs=6), out=tmp_path / "m", crowd=[release], texts=texts)
    assert ("買った", "ヲ", "本") in answers(tmp_path / "m", ASKING)
    assert card.counts["unlabelled_documents"] < len(texts)  # less those that it is measured on


def test_a_teacher_of_another_vocabulary_is_refused(model, release, tmp_path):
    settings = quick_settings(write_encoder(tmp_path / "e", "xlm-roberta"), teacher=str(model))
    with pytest.raises(InputError, match="teacher lacks"):
        train(settings, out=tmp_path / "m", crowd=[release])


def test_the_built_in_resolver_is_adapted_without_losing_what_it_knew(records, tmp_path):
    release = write_release(tmp_path / "r.zip", records[:12])
    settings = Settings(encoder="builtin", epochs=1, learning_rate=0)
    card = train(settings, out=tmp_path / "m", crowd=[release])
    assert (card.cases, card.only_omitted, card.exported) == (["ガ", "ヲ", "ニ"], False, False)
    text = "先生が駅で本を買いました。"
    assert answers(tmp_path / "m", text) == answers(BUILTIN, text) != set()
