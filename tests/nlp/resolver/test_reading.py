import json
import re
import shutil

import pytest

from nlp.formats.corpora import read_corpus
from nlp.problems import InputError
from nlp.resolver.releases import read_labels
from tests.nlp.tiny_models import write_release


@pytest.fixture
def copy(corpus, tmp_path):
    return shutil.copytree(corpus, tmp_path / "corpora" / "one")


@pytest.mark.parametrize("kind", ["zip", "xztar"])
def test_an_archive_reads_like_its_folder(copy, tmp_path, kind):
    archive = tmp_path / shutil.make_archive(tmp_path / "packed", kind, copy.parent)
    assert read_corpus(archive) == read_corpus(copy)
    archive.write_bytes(archive.read_bytes()[:2000])
    with pytest.raises(InputError, match=r"damaged|neither a folder"):
        read_corpus(archive)


def test_two_divisions_of_a_corpus_are_never_mixed(copy):
    (copy / "id/split_for_pas").mkdir()
    (copy / "id/split_for_pas/train.id").write_bytes(b"\xef\xbb\xbfd1\r\n\r\nd2\r\n")
    found = read_corpus(copy)
    assert [document.id for document in found.train] == ["d1", "d2"]
    assert found.dev == found.test == []


def test_a_damaged_document_is_named_and_the_rest_are_read(copy, corpus):
    (copy / "knp/d2.knp").write_text("# S-ID:d2-1\n* -1D\n+ -1D\n???\nEOS\n")
    found = read_corpus(copy)
    assert [(problem.file, problem.line) for problem in found.problems] == [
        (str(copy / "knp/d2.knp"), 4)
    ]
    assert len(found.train) == len(read_corpus(corpus).train) - 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda copy: (copy / "id/train.id").unlink(), "no list of train"),
        (lambda copy: (copy / "knp/d2.knp").unlink(), r"train.id:1: The document d2"),
        (lambda copy: shutil.copytree(copy, copy.parent / "two"), r"several corpora \(one, two\)"),
        (lambda copy: (copy / "release.json").touch(), "This is a release"),
        (lambda copy: shutil.rmtree(copy.parent), "cannot be opened"),
    ],
)
def test_what_is_not_one_expert_corpus_is_refused(copy, change, message):
    change(copy)
    with pytest.raises(InputError, match=message):
        read_corpus(copy.parent)


def test_a_threshold_decides_again_except_for_reviewers_and_unfinished_questions(records, tmp_path):
    changes = [
        {"accepted": [0, 1], "strengths": [[0, 7], [1, 5]]},
        {"accepted": [], "strengths": [[1, 4]], "status": "undecided"},
        {"accepted": [], "strengths": [[1, 6]], "status": "collecting"},
        {"accepted": [2], "strengths": [[0, 9]], "source": "reviewer"},
    ]
    release = write_release(tmp_path / "r.zip", [records[0] | change for change in changes])
    accepted = {t: [label.accepted for label in read_labels(release, t)] for t in (None, 4, 6)}
    assert accepted == {None: [[0, 1], [2]], 4: [[0, 1], [1], [2]], 6: [[0], [2]]}


@pytest.mark.parametrize(
    "change",
    [{"accepted": [99]}, {"text": "短い"}, {"options": None}, {"case": "デ"}, {"votes": []}],
)
def test_a_damaged_question_is_named(records, tmp_path, change):
    lines = [json.dumps(records[0]), "", json.dumps(records[0] | change)]
    (tmp_path / "questions.jsonl").write_text("\n".join(lines))
    with pytest.raises(InputError, match=r"questions.jsonl:3: This line is not a question"):
        read_labels(tmp_path)


def test_a_corpus_is_not_a_release(corpus):
    with pytest.raises(InputError, match="not one release"):
        read_labels(corpus)


def test_linked_folders_are_followed_once_and_repeated_ids_are_read_once(copy, corpus):
    shutil.rmtree(copy / "knp")
    (copy / "knp").symlink_to(corpus / "knp")
    (copy / "again").symlink_to(copy)
    ids = (copy / "id/train.id").read_text()
    (copy / "id/train.id").write_text(f"{ids}\n{ids}")
    assert read_corpus(copy) == read_corpus(corpus)


def test_two_files_of_one_name_are_refused(copy):
    (copy / "knp/more").mkdir()
    shutil.copy(copy / "knp/d2.knp", copy / "knp/more")
    with pytest.raises(InputError, match="same name"):
        read_corpus(copy)


def test_a_release_of_a_later_format_is_refused(records, tmp_path):
    (tmp_path / "questions.jsonl").write_text(json.dumps(records[0]))
    (tmp_path / "release.json").write_text('{"format": 3, "darega": "9.0.0"}')
    with pytest.raises(InputError, match=r"Darega 9\.0\.0 wrote this in format 3"):
        read_labels(tmp_path)


def test_exported_knp_is_not_taken_for_the_experts(copy):
    file = copy / "knp/d2.knp"
    file.write_text(re.sub(r"(?m)^(# S-ID.*)", r"\1 darega:1", file.read_text()))
    with pytest.raises(InputError, match="This is a release"):
        read_corpus(copy)
