"""Tiny random encoders, and a made-up corpus and release that they can learn in seconds."""

import json
import random
import zipfile

from nlp.analysis.builtin import analyse
from nlp.document import RawDocument, Tag
from nlp.formats.knp.writer import retag, to_knp
from nlp.questions.build import build_questions
from nlp.resolver.settings import Settings
from nlp.training.tokenization import SAMPLE

PEOPLE = ("先生", "学生", "医者", "社長", "店員", "母", "兄", "犬")
THINGS = ("本", "水", "車", "花", "机", "箱", "紙", "皿")
# How the second sentence ends, and whose act that is: the first sentence's subject's, or not.
ENDINGS = {"すぐに帰った。": None, "また来てください。": "読者", "とても驚きました。": "著者"}
CHARACTERS = sorted(set("".join([*PEOPLE, *THINGS, *ENDINGS, "がを買った。"])))


def story(person, thing, ending):
    return f"{person}が{thing}を買った。{ending}"


def stories():
    """Each text with its subject, object and last subject, in a fixed order."""
    found = [
        (story(person, thing, ending), person, thing, subject or person)
        for person in PEOPLE
        for thing in THINGS
        for ending, subject in ENDINGS.items()
    ]
    random.Random(0).shuffle(found)
    return found


def split_of(index):
    return {0: "dev", 1: "test"}.get(index % 10, "train")


def quick_settings(encoder, **changes):
    quick = Settings(encoder=str(encoder), epochs=12, learning_rate=1e-2, frozen_layers=1)
    return quick._replace(**changes)


def write_encoder(folder, architecture="bert", positions=64, layers=2, more=()):
    """A vocabulary of single characters, in the kind of tokenizer that the architecture uses."""
    import torch
    import transformers

    pieces = [(piece, -1.0) for piece in dict.fromkeys(["▁", *CHARACTERS, *more])]
    extra = {}
    if architecture == "xlm-roberta":
        marks = [(mark, 0.0) for mark in ("<s>", "<pad>", "</s>", "<unk>", "<mask>")]
        tokenizer = transformers.XLMRobertaTokenizer(vocab=marks + pieces)
    elif architecture == "deberta-v2":
        marks = [(mark, 0.0) for mark in ("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]")]
        # As in a vocabulary that was made from text with spaces between its words.
        words = [(f"▁{word}", -1.0) for word in SAMPLE.split()]
        pieces += [(letter, -1.0) for letter in sorted(set(SAMPLE) - {" ", *CHARACTERS})]
        tokenizer = transformers.DebertaV2Tokenizer(vocab=marks + pieces + words)
        extra = {"conv_kernel_size": 3, "relative_attention": True, "pos_att_type": ["p2c", "c2p"]}
    elif architecture == "modernbert":
        tokenizer = _marking_tokenizer(pieces)
        extra = {"bos_token_id": 1, "eos_token_id": 2, "cls_token_id": 4, "sep_token_id": 5}
    else:
        words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *CHARACTERS]
        words += [f"##{character}" for character in CHARACTERS]
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "vocab.txt").write_text("\n".join(words), encoding="utf-8")
        if architecture == "bert-japanese":
            tokenizer = transformers.BertJapaneseTokenizer(str(folder / "vocab.txt"))
        else:
            tokenizer = transformers.BertTokenizer.from_pretrained(folder, do_lower_case=False)
    config = transformers.AutoConfig.for_model(
        architecture.removesuffix("-japanese"),
        vocab_size=len(tokenizer),
        hidden_size=32,
        num_hidden_layers=layers,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=positions,
        pad_token_id=tokenizer.pad_token_id,
        **extra,
    )
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def _marking_tokenizer(pieces):
    """As with Japanese ModernBERT, what it puts around a text is not its cls and sep tokens."""
    import tokenizers
    import transformers

    marks = {name: f"<{name}>" for name in ("unk", "bos", "eos", "pad", "cls", "sep")}
    vocabulary = [(mark, 0.0) for mark in marks.values()] + pieces
    backend = tokenizers.Tokenizer(tokenizers.models.Unigram(vocabulary, unk_id=0))
    backend.post_processor = tokenizers.processors.TemplateProcessing(
        "<bos> $A <eos>", special_tokens=[("<bos>", 1), ("<eos>", 2)]
    )
    named = {f"{name}_token": mark for name, mark in marks.items()}
    return transformers.PreTrainedTokenizerFast(tokenizer_object=backend, **named)


def write_corpus(folder):
    (folder / "knp").mkdir(parents=True)
    (folder / "id").mkdir()
    for index, (document, subject) in enumerate(_analysed()):
        last = Tag("ガ", 0) if subject in PEOPLE else Tag("ガ", None, subject)
        tags = {2: [Tag("ガ", 0), Tag("ヲ", 1)], 4: [last]}
        knp = retag(to_knp(document), tags).replace(" darega:1", "")
        (folder / "knp" / f"{document.id}.knp").write_text(knp, encoding="utf-8")
        with (folder / "id" / f"{split_of(index)}.id").open("a") as listed:
            print(document.id, file=listed)
    return folder


def question_records(source="crowd"):
    """Seven of ten votes for the right option, and three for 不特定."""
    records = []
    for index, (document, subject) in enumerate(_analysed()):
        for question in build_questions(document):
            record = question.to_record(document.id, document.text)
            names = [option.get("text", option["kind"]) for option in record["options"]]
            name = {"著者": "author", "読者": "reader"}.get(subject, subject)
            if question.phrase == 4 and name in names:
                right = names.index(name)
                votes = [{name: 7, "unspecified": 3}.get(other, 0) for other in names]
                decision = {"votes": votes, "accepted": [right], "strengths": [[right, 7]]}
                about = {"text": document.text, "split": split_of(index), "source": source}
                records.append(record | decision | about | {"status": "accepted"})
    return records


def write_release(path, records):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("tiny-1/release.json", "{}")
        archive.writestr("tiny-1/questions.jsonl", "".join(f"{json.dumps(r)}\n" for r in records))
    return path


def _analysed():
    told = stories()
    documents = analyse([RawDocument(f"d{i}", text) for i, (text, *_) in enumerate(told)])
    return [(d, s[-1]) for d, s in zip(documents, told, strict=True) if len(d.phrases) >= 5]
