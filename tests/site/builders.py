"""Campaigns and votes for tests, made through the real services."""

import io
import itertools
import json

from annotation.models import Campaign, Question, VoteSet
from annotation.selectors import exports
from annotation.services import campaigns
from annotation.services.jobs.runner import see_through
from annotation.services.texts.uploads import upload_files
from annotation.services.voting.answers import Answer, submit_set
from annotation.services.voting.practice import record_practice
from annotation.services.voting.sets import start_set

# The options of the question that `knp_document` gives.
BROTHER, SISTER, BOOK, AUTHOR, READER, UNSPECIFIED, NONE, OTHER = range(8)

_names = itertools.count()


def knp_document(number, noun="本"):
    """「兄と妹が本Nを買った。読んだ。」, model-labelled: 読んだ leaves out 兄."""
    name = f"doc{number}"
    return f"""# S-ID:{name}-1
* 1P
+ 1P
兄 あに 兄 名詞 6 普通名詞 1 * 0 * 0 NIL
と と と 助詞 9 格助詞 1 * 0 * 0 NIL
* 3D
+ 3D
妹 いもうと 妹 名詞 6 普通名詞 1 * 0 * 0 NIL
が が が 助詞 9 格助詞 1 * 0 * 0 NIL
* 3D
+ 3D
{noun}{number} ほん {noun}{number} 名詞 6 普通名詞 1 * 0 * 0 NIL
を を を 助詞 9 格助詞 1 * 0 * 0 NIL
* -1D
+ -1D <rel type="ガ" target="妹" sid="{name}-1" id="1"/>
買った かった 買う 動詞 2 * 0 子音動詞ワ行 12 タ形 10 NIL
。 。 。 特殊 1 句点 1 * 0 * 0 NIL
EOS
# S-ID:{name}-2
* -1D
+ -1D <rel type="ガ" target="兄" sid="{name}-1" id="0"/>
読んだ よんだ 読む 動詞 2 * 0 子音動詞マ行 9 タ形 10 NIL
。 。 。 特殊 1 句点 1 * 0 * 0 NIL
EOS
"""


DIALOGUE = """Aさん：弟さんは元気ですか？
Bさん：はい。毎日公園で走っています。
Aさん：私も走りたいです。
Bさん：明日一緒に行きましょう。
"""


def knp_corpus(documents):
    return "".join(map(knp_document, range(documents)))


def queue_upload(campaign, text, name="corpus.knp", **options):
    return upload_files(campaign=campaign, files=[(name, io.BytesIO(text.encode()))], **options)


def imported(campaign, text, name="corpus.knp", **options):
    upload = queue_upload(campaign, text, name, **options)
    see_through(upload.job)
    upload.refresh_from_db()
    return upload


def draft_campaign(user=None, **settings):
    defaults = {"name": f"campaign {next(_names)}", "quality_control": False}
    return campaigns.create_campaign(user=user, **defaults | settings)


def open_campaign(user, questions, expert=False, **settings):
    campaign = draft_campaign(user, **settings)
    imported(campaign, knp_corpus(questions), expert=expert)
    return campaigns.set_state(campaign=campaign, user=user, state=Campaign.State.OPEN)


def start(campaign, worker=None, address=""):
    key = worker or f"worker {next(_names)}"
    return start_set(campaign_id=campaign.id, worker_key=key, address=address)


def start_practised(campaign, worker=None, address=""):
    """Start a set with quality control on, as a worker who has passed the practice."""
    key = worker or f"worker {next(_names)}"
    record_practice(campaign=campaign, worker_key=key, score=4)
    return start(campaign, key, address)


def questions_of(vote_set):
    by_id = Question.with_made_checks.in_bulk(vote_set.question_ids)
    return [by_id[pk] for pk in vote_set.question_ids]


def submit(vote_set, *ticks, **details):
    """Give the same answer to each question of the set."""
    assert isinstance(vote_set, VoteSet), vote_set
    answer = Answer(ticks or (BROTHER,), **details)
    return submit_set(vote_set=vote_set, answers=[answer] * len(vote_set.question_ids))


def vote(campaign, *ticks, times=1, **details):
    for _ in range(times):
        submit(start(campaign), *ticks, **details)


def exported(campaign):
    campaign.refresh_from_db()
    return [json.loads(line) for line in exports.question_lines(campaign)]


def counted(campaign):
    return list(campaign.questions.order_by("id").values_list("counted", flat=True))
