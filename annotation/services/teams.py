"""Who is in a campaign: invitations, roles and removal."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.models import Campaign, Event, Invitation, Membership, Role
from annotation.models.tokens import digest, new_token
from annotation.selectors.accounts import role_in
from annotation.services.voting import places

INVITATION_LIFE = timedelta(days=7)


@transaction.atomic
def invite(*, campaign: Campaign, user: User, role: Role, note: str = "") -> str:
    """The link's token, which is not stored."""
    token = new_token()
    invitation = campaign.invitations.create(
        token_digest=digest(token),
        role=role,
        note=note,
        sender=user,
        expires=timezone.now() + INVITATION_LIFE,
    )
    campaign.events.create(user=user, action=Event.Action.INVITED, details=_described(invitation))
    return token


@transaction.atomic
def cancel_invitation(*, invitation: Invitation, user: User) -> None:
    if campaign := invitation.campaign:
        details = _described(invitation)
        campaign.events.create(user=user, action=Event.Action.UNINVITED, details=details)
    invitation.delete()


@transaction.atomic
def accept_invitation(*, invitation: Invitation, user: User) -> None:
    """Use up the invitation, and save the user, who may be new, with what it grants."""
    deleted, _kinds = Invitation.objects.filter(id=invitation.id).delete()
    if not deleted:
        raise ValidationError(_("This link has been used already."))
    user.is_superuser |= invitation.campaign is None
    user.save()
    if invitation.campaign:
        add_member(campaign=invitation.campaign, member=user, role=Role(invitation.role), user=user)


def add_member(*, campaign: Campaign, member: User, role: Role, user: User | None) -> None:
    with places.locked(campaign.id):
        if role_in(campaign, member):
            message = _("%(name)s is in this campaign already.")
            raise ValidationError(message % {"name": member.username})
        campaign.memberships.create(user=member, role=role)
        details = {"member": member.username, "role": role}
        campaign.events.create(user=user, action=Event.Action.ADDED, details=details)


def change_role(*, membership: Membership, role: Role | None, user: User) -> None:
    """No role removes the member. Their reviews stay."""
    with places.locked(membership.campaign_id) as campaign:
        present = campaign.memberships.filter(id=membership.id)
        before = present.values_list("role", flat=True).first()
        if before in (None, role):
            return
        if before == Role.MANAGER:
            if campaign.memberships.filter(role=Role.MANAGER).count() == 1:
                raise ValidationError(_("A campaign needs a manager. Appoint another one first."))
            # Or they could come back through a link of their own.
            campaign.invitations.filter(sender=membership.user).delete()
        details = {"member": membership.user.username}
        if role is None:
            present.delete()
            campaign.events.create(user=user, action=Event.Action.REMOVED, details=details)
        else:
            present.update(role=role)
            campaign.events.create(
                user=user, action=Event.Action.ROLE, details={**details, "role": [before, role]}
            )


def _described(invitation: Invitation) -> dict[str, str]:
    return {"role": invitation.role} | ({"note": invitation.note} if invitation.note else {})
