import json
import multiprocessing
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlp import cores
from nlp.document import CASES, Tag
from nlp.formats.records import FileReport
from nlp.intake import DUPLICATE, EMPTY, NOT_JAPANESE, IntakeOptions, Source, intake
from nlp.problems import Problem
from nlp.questions.records import Kind
from tests.nlp.formats.knp_samples import wind
from tests.nlp.messy_text import messy_text


def source(folder, records, name="in.jsonl"):
    lines = (json.dumps({"id": id, "text": text}) + "\n" for id, text in records)
    (folder / name).write_text("".join(lines))
    return Source(folder / name, name)


def take(*sources, **options):
    items = intake(sources, IntakeOptions(**options))
    return [item for item in items if not isinstance(item, FileReport)]


def test_raw_text_is_cut_but_kept_whole(tmp_path):
    text = "本を読んだ。海へ行った。魚を見た。家に帰った。すぐに寝た。"
    [cut] = take(source(tmp_path, [("d", text)]))
    [whole] = take(source(tmp_path, [("d", text)]), sentences=None)
    assert (cut.text, cut.cut_sentences, cut.knp.count("EOS")) == (text, 2, 3)
    assert (whole.cut_sentences, whole.knp.count("EOS")) == (0, 5)
    assert cut.questions == whole.questions[:3]


@pytest.mark.parametrize(("header", "predicted"), [("", False), (" kwja:2.4", True)])
def test_knp_is_never_cut_and_keeps_its_tags(tmp_path, header, predicted):
    text = wind(features='<rel type="ガ" target="著者"/>').replace("d-1\n", f"d-1{header}\n")
    (tmp_path / "a.knp").write_text(re.sub("<格解析.*>", "", text), encoding="utf-8")
    [entry] = take(Source(tmp_path / "a.knp", "a.knp"), sentences=1)
    assert (entry.cut_sentences, [question.phrase for question in entry.questions]) == (0, [3])
    assert (entry.tags, entry.predicted) == ({3: (Tag("ガ", None, "著者"),)}, predicted)


@pytest.mark.parametrize(
    ("text", "template"),
    [
        (" \n\u3000", EMPTY),
        ("I read a book.", NOT_JAPANESE),
        ("我昨天读了一本书，叫做奈雪の茶，非常有意思。", NOT_JAPANESE),
        ("본 것을 읽었다.", NOT_JAPANESE),
        ("本を読んだ。\n", DUPLICATE),
    ],
)
def test_skipped_documents_are_counted_by_kind(tmp_path, text, template):
    entry, problem = take(source(tmp_path, [("a", "本を読んだ。"), ("b", text)]))
    assert (entry.id, problem) == ("a", Problem(template, {}, "in.jsonl", 2))


def test_links_and_markup_do_not_make_japanese_foreign(tmp_path):
    link = "https://example.com/" + "a" * 99
    text = f'<a href="{link}">Python</a>を {link} で見た'
    assert take(source(tmp_path, [("a", text)]))[0].text == text


def test_the_same_file_twice_gives_its_documents_once(tmp_path):
    file = source(tmp_path, [("a", "本を読んだ。")])
    entry, problem = take(file, file)
    assert (entry.id, problem.template) == ("a", DUPLICATE)


def test_different_documents_get_different_ids(tmp_path):
    ids = ["a", "a", "a_2", "a", "A"]
    entries = take(source(tmp_path, [(id, f"{n}冊の本を読んだ。") for n, id in enumerate(ids)]))
    assert [entry.id for entry in entries] == ["a", "a_2", "a_2_2", "a_3", "A"]
    assert len({entry.knp.split()[1].lower() for entry in entries}) == len(ids)


@settings(max_examples=60)
@given(st.lists(messy_text, min_size=1, max_size=3, unique_by=str.strip))
def test_offsets_point_into_the_text_as_given(tmp_path_factory, texts):
    file = source(tmp_path_factory.mktemp("messy"), enumerate(texts))
    entries = take(file, sentences=None, cases=CASES, following=1)
    assert [entry.text for entry in entries] == [text.replace("\0", "\ufffd") for text in texts]
    for entry in entries:
        # Whatever comes before it, the one known predicate is found where it stands.
        start = entry.text.index("それを見てから")
        for question in entry.questions:
            spans = [question.predicate, *(o for o in question.options if o.kind == Kind.PHRASE)]
            assert question.shown.start <= question.blank <= question.shown.end
            for span in spans:
                assert question.shown.start <= span.start < span.end <= question.shown.end
                assert (
                    entry.text[span.start : span.end].strip() == entry.text[span.start : span.end]
                )
            if "見て" in question.wording:
                assert question.predicate.start <= start + 3 < question.predicate.end


def many(folder, total):
    return source(folder, ((n, f"{n}冊の本を読んだ。" if n % 50 else "") for n in range(total)))


def test_other_processes_give_the_same_items_in_order_from_a_thread(tmp_path, monkeypatch):
    (tmp_path / "a.knp").write_text(wind(), encoding="utf-8")
    sources = [many(tmp_path, 1800), Source(tmp_path / "a.knp", "a.knp")]
    monkeypatch.setenv("DAREGA_PROCESSES", "1")
    alone = take(*sources)
    monkeypatch.setenv("DAREGA_PROCESSES", "2")
    monkeypatch.setattr(cores, "SECONDS_ALONE", 0)
    fractions, children = [], []

    def progress(fraction):
        fractions.append(fraction)
        children.append(len(multiprocessing.active_children()))

    with ThreadPoolExecutor() as threads:
        shared = threads.submit(list, intake(sources, IntakeOptions(), progress=progress)).result()
    assert [item for item in shared if not isinstance(item, FileReport)] == alone
    assert (children[0], max(children), multiprocessing.active_children()) == (0, 2, [])
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1


@pytest.mark.parametrize(("tasks", "processes"), [(7, 0), (8, 2)])
def test_processes_start_only_if_enough_work_is_left(monkeypatch, tasks, processes):
    monkeypatch.setenv("DAREGA_PROCESSES", "2")
    monkeypatch.setattr(cores, "time", SimpleNamespace(monotonic=count().__next__))  # 1 s a task
    results = cores.map_in_order(str, iter(range(tasks)), lambda task: False)
    seen = [(result, len(multiprocessing.active_children())) for result in results]
    assert [result for result, _ in seen] == list(map(str, range(tasks)))
    assert max(children for _, children in seen) == processes


def test_the_first_document_comes_before_the_file_is_read(tmp_path):
    fractions = []
    for _ in intake([many(tmp_path, 40_000)], IntakeOptions(), progress=fractions.append):
        if fractions:
            break
    assert 0 < fractions[0] < 0.2
