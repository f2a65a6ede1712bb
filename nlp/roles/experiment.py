"""The tables of Okamura, Takeuchi and Ishihara (2019), in Markdown, for any corpus."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from scipy.stats import binomtest

from nlp.roles.cards import score
from nlp.roles.examples import Example
from nlp.roles.morphemes import analyse
from nlp.roles.settings import PAPER_FEATURES, USUAL, Model, Order, Settings, Table
from nlp.roles.trials import Result, Trials, accuracy

Rows = Iterator[Sequence[object]]  # the header first

PARTS = (1, 2, 4, 8)
_COMMONEST_ROLES = 10
_ENDINGS = ("が", "を", "other case particle", "は, も and the like", "other")


class Experiment:
    def __init__(
        self,
        trials: Trials,
        models: Sequence[Model],
        trained: Sequence[Path] = (),
        sweep: int = 10,
    ) -> None:
        self._trials, self._trained, self._sweep = trials, trained, sweep
        self._usual = [trials.common._replace(model=model) for model in dict.fromkeys(models)]
        self._networks = [settings for settings in self._usual if settings.model != Model.SVM]
        self._test = trials.data.test

    def markdown(self, table: Table) -> str:
        title, rows = {
            Table.MODELS: ("Accuracy by model; p is against the best on dev", self.models),
            Table.FEATURES: ("Accuracy by model and features", self.features),
            Table.TRANSFER: ("Test accuracy without and with transfer", self.transfer),
            Table.CONVERGENCE: ("Dev accuracy by source epochs", self.convergence),
            Table.ROLES: ("Test accuracy for the commonest roles", self.roles),
            Table.ENDINGS: ("How the test arguments of the commonest roles end", self.endings),
            Table.SIZES: ("Test accuracy by share of the training examples", self.sizes),
        }[table]
        header, *body = (f"| {' | '.join(map(_cell, row))} |" for row in rows())
        return "\n".join(
            [f"## {title}", "", header, "|---" * (header.count(" | ") + 1) + "|", *body]
        )

    def models(self) -> Rows:
        yield "Model", "Input", "Dev", "Test", "McNemar's p"
        results = [self._baseline(), *self._results()]
        best = max(results, key=lambda result: result.dev)
        for result in results:
            p = "" if result is best else f"{significance(self._test, result, best):.2g}"
            yield result.name, result.input_name, result.dev, result.test, p

    def features(self) -> Rows:
        yield "Model", "Input", "Dev", "Test"
        for usual in self._usual:
            for result in map(self._trials.run, variants(usual)):
                yield result.name, result.input_name, result.dev, result.test

    def transfer(self) -> Rows:
        yield "Model", "Input", "Without", "With", "McNemar's p"
        for settings in self._networks:
            plain, taught = self._trials.run(settings), self._trials.run(settings, transfer=True)
            p = significance(self._test, plain, taught)
            yield plain.name, plain.input_name, plain.test, taught.test, f"{p:.2g}"

    def convergence(self) -> Rows:
        """Dev accuracy by source epochs, for the bidirectional GRU or else the last network."""
        yield "Model", "Source epochs", "Best", "At epoch", "After each epoch"
        for usual in sorted(self._networks, key=lambda s: s.model == Model.BIGRU)[-1:]:
            for epochs in range(self._sweep + 1):
                result = self._trials.run(usual._replace(source_epochs=epochs), transfer=epochs > 0)
                curve = result.dev_by_epoch
                best = max(curve)
                yield result.name, epochs, best, curve.index(best) + 1, " ".join(map(_cell, curve))

    def roles(self) -> Rows:
        results, right = self._results(), [example.role for example in self._test]
        yield "Role", "Examples", *(result.name for result in results)
        scores = [found.by_role for result in results if (found := score(right, result.given))]
        for role, count in Counter(right).most_common(_COMMONEST_ROLES):
            yield role, count, *(by_role[role][0] / count for by_role in scores)

    def endings(self) -> Rows:
        yield "Role", *_ENDINGS, "Examples"
        for role, count in Counter(example.role for example in self._test).most_common(2):
            found = Counter(_ending(example) for example in self._test if example.role == role)
            yield role, *(found[ending] / count for ending in _ENDINGS), count

    def sizes(self) -> Rows:
        yield "Model", *(f"1/{part}" if part > 1 else "All" for part in PARTS)
        for settings in self._usual:
            can_transfer = self._trials.data.source and settings in self._networks
            for transfer in (False, True) if can_transfer else (False,):
                results = [self._trials.run(settings, transfer=transfer, part=p) for p in PARTS]
                name = results[0].name + ", with transfer" * transfer
                yield name, *(result.test for result in results)

    def _results(self) -> list[Result]:
        return [*map(self._trials.run, self._usual), *map(self._trials.of_folder, self._trained)]

    def _baseline(self) -> Result:
        train, dev, test, _ = self._trials.data
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for example in train:
            counts[_particle(example)][example.role] += 1
        overall = Counter(example.role for example in train)
        for_dev, for_test = (
            list[str | None](counts.get(_particle(e), overall).most_common(1)[0][0] for e in part)
            for part in (dev, test)
        )
        scores = accuracy(dev, for_dev), accuracy(test, for_test)
        return Result("commonest role", "particle", *scores, for_test, [])


def variants(usual: Settings) -> list[Settings]:
    """A model's rows in the paper's table of features."""
    if usual.model == Model.TRANSFORMER:
        return [usual._replace(features=()), usual]
    has_order = USUAL[usual.model].order is not None
    counts = range(4) if has_order else range(1, 5)
    found = [usual._replace(features=PAPER_FEATURES[:count]) for count in counts]
    if usual.model == Model.GRU:
        found[:1] = [usual._replace(features=(), order=order) for order in Order]
    return found


def significance(examples: Sequence[Example], one: Result, other: Result) -> float:
    """McNemar's exact test of two models' answers to the same examples."""
    only_first = only_second = 0
    for example, first, second in zip(examples, one.given, other.given, strict=True):
        only_first += first == example.role and second != example.role
        only_second += second == example.role and first != example.role
    discordant = only_first + only_second
    return float(binomtest(only_first, discordant).pvalue) if discordant else 1.0


def _particle(example: Example) -> str:
    return "".join(word.surface for word in analyse(example).particles)


def _ending(example: Example) -> str:
    last = analyse(example).argument[-1]
    if last.pos[1] == "格助詞":
        return last.surface if last.surface in _ENDINGS else _ENDINGS[2]
    return _ENDINGS[3] if last.pos[1] == "係助詞" else _ENDINGS[4]


def _cell(value: object) -> str:
    text = f"{value:.3f}" if isinstance(value, float) else " ".join(str(value).split())
    return text.replace("|", "\\|").replace("<", "&lt;")
