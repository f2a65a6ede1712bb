"""Expert annotations of a Kyoto-format corpus (KWDLC and its siblings), by character offset.

Standard library only, and independent of the product, so that the product cannot grade itself.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

REL = re.compile(
    r'<rel type="([^"]+)"(?: mode="[^"]*")? target="(.+?)"(?: sid="([^"]*)" id="(\d+)")?/>'
)
PHRASE = re.compile(r"\+ (-?\d+)[DPAI]")
SPEAKER = re.compile(r" speaker:(\S+)")
BUNSETSU = re.compile(r"\* -?\d+[DPAI]")
COREFERENCE = {"=", "=構", "=役", "=≒", "=構≒", "=役≒"}
VERBAL_POS = {
    "動詞",
    "形容詞",
    "判定詞",
    "動詞性接尾辞",
    "形容詞性述語接尾辞",
    "形容詞性名詞接尾辞",
}

# A phrase's index in its document, or a referent outside the text ("著者", "不特定:人１").
Target = int | str


@dataclass
class Phrase:
    index: int
    sentence: int
    parent: int | None
    start: int
    end: int
    morphemes: list[list[str]] = field(default_factory=list)
    rels: list[tuple[str, Target]] = field(default_factory=list)

    @property
    def verbal(self) -> bool:
        return any(m[3] in VERBAL_POS or m[5] in VERBAL_POS for m in self.morphemes)


@dataclass
class Document:
    id: str
    text: str
    phrases: list[Phrase]

    def arguments(self, predicate: Phrase, case: str) -> list[Target]:
        """The tagged arguments, less the predicate itself and phrases of later sentences."""
        names = {case, f"{case}≒"} | ({"判ガ"} if case == "ガ" else set())
        return [
            target
            for name, target in predicate.rels
            if name in names
            and target != "なし"
            and target != predicate.index
            and (isinstance(target, str) or self.phrases[target].sentence <= predicate.sentence)
        ]

    def coreferents(self, targets: list[Target]) -> set[Target]:
        """The targets with everything that corefers with them."""
        links = [(p.index, t) for p in self.phrases for name, t in p.rels if name in COREFERENCE]
        found = set(targets)
        while True:
            # Two mentions of a bare 不特定:人 are not one entity; numbered ones are.
            open_ = {t for t in found if isinstance(t, int) or not re.fullmatch(r"不特定:\D+", t)}
            more = {b for a, b in links if a in open_} | {a for a, b in links if b in open_}
            if more <= found:
                return found
            found |= more

    def kind(self, predicate: Phrase, target: Target, case: str) -> str:
        """'overt' (marked by its own particle), 'dep' (other direct link), or 'zero'."""
        if isinstance(target, str):
            return "zero"
        phrase = self.phrases[target]
        if phrase.parent == predicate.index:
            last = phrase.morphemes[-1]
            particle = "".join(chr(ord(c) - 0x60) for c in case)
            return "overt" if last[0] == particle and last[5] == "格助詞" else "dep"
        return "dep" if predicate.parent == target else "zero"

    def omits_ga(self, phrase: Phrase) -> bool:
        targets = self.arguments(phrase, "ガ") if phrase.verbal else []
        return bool(targets) and all(self.kind(phrase, t, "ガ") == "zero" for t in targets)

    def phrase_at(self, offset: int) -> Phrase | None:
        return next((p for p in self.phrases if p.start <= offset < p.end), None)

    def predicate_over(self, start: int, end: int) -> Phrase | None:
        """The verbal phrase that overlaps the span most."""
        overlaps = [(min(end, p.end) - max(start, p.start), p) for p in self.phrases if p.verbal]
        size, phrase = max(overlaps, key=lambda pair: pair[0], default=(0, None))
        return phrase if size > 0 else None


def read_document(path: Path) -> Document:
    phrases: list[Phrase] = []
    tags: list[list[tuple[str, str, str, str]]] = []
    first_of: dict[str, int] = {}
    text, first, speaker = "", 0, ""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("# S-ID:"):
            first = first_of[line.split()[1].removeprefix("S-ID:")] = len(phrases)
            if (named := SPEAKER.search(line)) and named[1] != speaker:
                speaker = named[1]
                text += f"\n{speaker}：" if text else f"{speaker}："
        elif match := PHRASE.match(line):
            parent = None if match[1] == "-1" else first + int(match[1])
            phrases.append(Phrase(len(phrases), len(first_of) - 1, parent, len(text), len(text)))
            tags.append(REL.findall(line))
        elif line and line != "EOS" and not BUNSETSU.match(line):
            morpheme = line.split(" ")[:11]
            text += morpheme[0]
            phrases[-1].morphemes.append(morpheme)
            phrases[-1].end = len(text)
    for phrase, rels in zip(phrases, tags, strict=True):
        for name, target, sid, index in rels:
            if not sid:
                phrase.rels.append((name, target))
            elif sid in first_of and first_of[sid] + int(index) < len(phrases):
                phrase.rels.append((name, first_of[sid] + int(index)))
    return Document(path.stem, text, phrases)


def split_files(corpus: Path, split: str) -> list[Path]:
    """The .knp files of 'train', 'dev', 'test' or 'all'."""
    files = {path.stem: path for path in sorted((corpus / "knp").rglob("*.knp"))}
    if split == "all":
        return list(files.values())
    folder = corpus / "id" / "split_for_pas"
    ids = ((folder if folder.is_dir() else corpus / "id") / f"{split}.id").read_text().split()
    return [files[doc_id] for doc_id in ids]


def read_split(corpus: Path, split: str) -> Iterator[Document]:
    return map(read_document, split_files(corpus, split))
