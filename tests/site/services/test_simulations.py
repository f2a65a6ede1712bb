import io

from annotation.selectors.simulations import Crowd, outcome_of
from annotation.services.jobs.runner import see_through
from annotation.services.simulations import start_simulation
from nlp.aggregation.simulation import Person, Text
from tests.site.builders import knp_corpus, knp_document


def test_a_simulation_meets_every_kind_of_person_on_a_narrowed_text(transactional_db):
    about_sisters = "".join(map(knp_document, range(20, 30))).replace('id="0"', 'id="1"')
    corpus = io.BytesIO((knp_corpus(20) + about_sisters).encode())
    crowd = Crowd(people=list(Person), text=Text.FIRST_OPTION)
    upload = start_simulation(user=None, files=[("a.knp", corpus)], crowd=crowd, name="trial")
    campaign = upload.campaign
    see_through(upload.job)
    see_through(campaign.jobs.get(kind="simulate"))
    campaign.refresh_from_db()

    outcome = outcome_of(campaign)
    assert (outcome["questions"], outcome["counted_votes_per_question"]) == (20 + 1, 10)
    assert outcome["honest_stopped"] == 0
    assert outcome["often_wrong_spammers_stopped"] > outcome["often_wrong_spammers"] / 2 > 1
    first = campaign.workers.earliest("id")
    assert first.state == "stopped"
    assert {vote_set.worker for vote_set in campaign.sets.order_by("id")[:3]} == {first}
