"""Who speaks and who listens in a dialogue, and what 著者 and 読者 mean there.

In questions, votes and the resolver, 著者 is the turn's speaker and 読者 its listener. J-CRe3, the
experts' corpus of dialogue, instead calls the first of its two speakers 著者 throughout, and the
second 読者. The two ways differ only in the second speaker's turns, where each reverses the other.
"""

from bisect import bisect_right
from collections.abc import Sequence
from operator import attrgetter

from nlp.document import Turn


class Participants:
    """The people of one text. Prose has none."""

    def __init__(self, turns: Sequence[Turn]) -> None:
        self._turns = turns
        speakers = list(dict.fromkeys(turn.speaker for turn in turns))
        self._pair = speakers if len(speakers) == 2 else []

    def speaker_at(self, offset: int) -> str:
        """Who says the words at an offset; nobody says a title."""
        started = bisect_right(self._turns, offset, key=attrgetter("start"))
        return self._turns[started - 1].speaker if started else ""

    def listener_at(self, offset: int) -> str:
        """The other of two speakers. Among more, it is not known."""
        speaker = self.speaker_at(offset)
        return self._pair[speaker == self._pair[0]] if speaker and self._pair else ""

    def is_reversed_at(self, offset: int) -> bool:
        """Whether the words at an offset are those of the second of two speakers."""
        return bool(self._pair) and self.speaker_at(offset) == self._pair[1]
