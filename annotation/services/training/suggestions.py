"""Adding and removing a campaign's sets of suggestions, and choosing the one that votes."""

from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied, ValidationError
from django.utils.translation import gettext as _

from annotation.models import Campaign, Event, Job, Suggestion, SuggestionSet, TrainedModel
from annotation.models.suggestions import NAME_LENGTH
from annotation.selectors.questions import questions_of
from annotation.selectors.suggestions import answers_of, assisting_set, unanswered_questions
from annotation.selectors.training import may_change
from annotation.services.campaigns import change_settings, unused_name
from annotation.services.jobs import lifecycle
from annotation.services.training.corpora import stored_copy
from annotation.services.training.trainings import as_refusal, refuse_without_extra
from annotation.services.turns import in_turns
from annotation.services.voting import places
from nlp.problems import InputError, storable
from nlp.resolver.cards import BUILTIN, read_card
from nlp.versions import VERSION

Model = TrainedModel | Path  # a finished resolver on the site, or any resolver's folder
Source = SuggestionSet.Source


def suggest_by_model(
    *, campaign: Campaign, user: User | None, model: Model, name: str = ""
) -> SuggestionSet:
    """Queue a job that puts the campaign's questions to a resolver, which may be `BUILTIN`.

    Unless a new name is given, a model's earlier set is brought up to date in place of a new one.
    """
    _refuse_without_questions(campaign)
    with as_refusal(), places.locked(campaign.id):
        suggestion_set = set_by_model(campaign, user, model, name)
        queue_job(suggestion_set)
        _log(suggestion_set, user, Event.Action.SUGGESTED)
        return suggestion_set


def suggest_by_file(
    *, campaign: Campaign, user: User | None, file_name: str, content: IO[bytes], name: str = ""
) -> SuggestionSet:
    """Store a file of `question,label`, and queue the job that reads it."""
    _refuse_without_questions(campaign)
    origin = storable(file_name)
    suggestion_set = SuggestionSet(campaign=campaign, user=user, source=Source.FILE, origin=origin)
    with stored_copy(content, suggestion_set.path), places.locked(campaign.id):
        suggestion_set.name = _checked_name(campaign, name, usual=Path(origin).stem)
        queue_job(suggestion_set)
        _log(suggestion_set, user, Event.Action.SUGGESTED)
    return suggestion_set


def remove_suggestions(*, suggestion_set: SuggestionSet, user: User | None) -> None:
    """Delete a set, unless it is voting. An order that was made from it stays."""
    if user and not may_change(suggestion_set, user):
        raise PermissionDenied
    with places.locked(suggestion_set.campaign_id) as campaign:
        if assisting_set(campaign) == suggestion_set:
            message = _("These suggestions are voting. Choose others, or another rule, first.")
            raise ValidationError(message)
        lifecycle.cancel(suggestion_set.job)
        _log(suggestion_set, user, Event.Action.UNSUGGESTED)
    for ids in in_turns(suggestion_set.suggestions.values_list("id", flat=True), size=5000):
        Suggestion.objects.filter(id__in=ids).delete()
    suggestion_set.path.unlink(missing_ok=True)
    suggestion_set.delete()


def let_assist(*, suggestion_set: SuggestionSet, user: User | None) -> None:
    """Make the set the campaign's further voter, under the assisted rule.

    It counts for nothing until its job has ended, and a fit has measured it.
    """
    with as_refusal(), places.locked(suggestion_set.campaign_id) as campaign:
        if assisting_set(campaign) == suggestion_set and suggestion_set.is_applied:
            return
        if suggestion_set.job.finished and not answers_of(suggestion_set).exists():
            raise ValidationError(_("This set holds no suggestions. Choose another."))
        _appoint(campaign, suggestion_set)
        queue_job(suggestion_set)
        _log(suggestion_set, user, Event.Action.ASSISTED)
        change_settings(campaign=campaign, user=user, rule=Campaign.Rule.ASSISTED)


def keep_assisting(campaign_id: int, job: Job | None = None) -> SuggestionSet | None:
    """Under the assisted rule, see that a set is voting and that it covers new questions too.

    If none was chosen, the built-in resolver's votes. What is left to do is queued, unless the
    caller's `job` will do it. Returns the set.
    """
    campaign = Campaign.objects.get(id=campaign_id)
    if campaign.rule != Campaign.Rule.ASSISTED:
        return None
    if (chosen := assisting_set(campaign)) and not _is_behind(chosen):
        return chosen
    # A model may have lost its folder or its extra; its set then stays as it is.
    with suppress(InputError, ValidationError), places.locked(campaign_id) as campaign:
        if not (chosen := assisting_set(campaign)):
            chosen = set_by_model(campaign, None, BUILTIN)
            _appoint(campaign, chosen)
        queue_job(chosen, job)
    return chosen


def set_by_model(
    campaign: Campaign, user: User | None, model: Model, name: str = ""
) -> SuggestionSet:
    """The model's set in the campaign, or a new one for `queue_job` to save. It needs the lock."""
    usual_name, fields = _describe(model)
    # A folder may hold another model by now.
    if fields["source"] != Source.FOLDER:
        earlier = campaign.suggestion_sets.filter(**fields)
        if found := (earlier.filter(name=name.strip()) if name.strip() else earlier).first():
            return found
    name = _checked_name(campaign, name, usual_name)
    return SuggestionSet(campaign=campaign, user=user, name=name, **fields)


def queue_job(suggestion_set: SuggestionSet, job: Job | None = None) -> Job:
    """Save the set with a job that will complete it. It needs the campaign's lock."""
    kind = Job.Kind.SUGGEST
    if _needs_torch(suggestion_set):
        refuse_without_extra()
        kind = Job.Kind.SUGGEST_TRAINED
    suggestion_set.job = job or lifecycle.queue(campaign=suggestion_set.campaign, kind=kind)
    if suggestion_set.id:
        suggestion_set.save(update_fields=["job"])
    else:
        suggestion_set.save()
    return suggestion_set.job


def folder_of(suggestion_set: SuggestionSet) -> Path | None:
    """The folder of the set's model. A file has none, and nor has a model that was removed."""
    if suggestion_set.source == Source.BUILTIN:
        return BUILTIN
    if suggestion_set.model:
        return suggestion_set.model.folder
    return Path(suggestion_set.folder) if suggestion_set.folder else None


def _needs_torch(suggestion_set: SuggestionSet) -> bool:
    """Whether completing the set would load a model that has not been exported."""
    folder = folder_of(suggestion_set)
    is_complete = suggestion_set.id and not unanswered_questions(suggestion_set).exists()
    return bool(folder and not is_complete and not read_card(folder).exported)


def _describe(model: Model) -> tuple[str, dict[str, Any]]:
    """The usual name of a model's set, and the fields that say where it came from."""
    if model == BUILTIN:
        origin = f"the built-in resolver of Darega {VERSION}"
        return "builtin", {"source": Source.BUILTIN, "origin": origin}
    folder = model.resolve() if isinstance(model, Path) else model.folder
    card = read_card(folder)
    recipe = f"a resolver on {Path(card.settings.encoder).name}"
    recipe += ", trained on simulated workers' labels" if card.simulated else ""
    if isinstance(model, Path):
        origin = f"{folder.name}, {recipe}"
        return folder.name, {"source": Source.FOLDER, "origin": origin, "folder": str(folder)}
    origin = f"{model.name}, {recipe}"
    return f"model-{model.id}", {"source": Source.MODEL, "origin": origin, "model": model}


def _checked_name(campaign: Campaign, name: str, usual: str) -> str:
    """The name that was given, if it is free, or else the usual one with a number if need be."""
    sets = campaign.suggestion_sets.all()
    if not (name := storable(name.strip())):
        return unused_name(usual, sets)
    if len(name) > NAME_LENGTH or sets.filter(name=name).exists():
        message = _("Choose a name that no other suggestions have, of up to 100 characters.")
        raise ValidationError({"name": message})
    return name


def _appoint(campaign: Campaign, suggestion_set: SuggestionSet) -> None:
    """Make the set the one that assists, and forget the skill of the one before."""
    campaign.suggestion_sets.update(assists=False, is_applied=False)
    suggestion_set.assists, suggestion_set.is_applied = True, False
    campaign.suggestion_sets.filter(id=suggestion_set.id).update(assists=True)
    if campaign.skill and campaign.skill.pop("suggester", None):
        campaign.save(update_fields=["skill"])


def _is_behind(suggestion_set: SuggestionSet) -> bool:
    """Whether questions have come since its job ended well, which its model could answer."""
    is_done = suggestion_set.job.state == Job.State.DONE
    return bool(
        is_done and folder_of(suggestion_set) and unanswered_questions(suggestion_set).exists()
    )


def _refuse_without_questions(campaign: Campaign) -> None:
    if not questions_of(campaign).exists():
        raise ValidationError(_("There are no questions yet. Upload some text first."))


def _log(suggestion_set: SuggestionSet, user: User | None, action: Event.Action) -> None:
    details = {"name": suggestion_set.name}
    suggestion_set.campaign.events.create(user=user, action=action, details=details)
