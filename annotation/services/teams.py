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
def invite(*, campaign: Campaign, user: User, role: Role, note: str = "", token: str = "") -> str:
    """Make an invitation and return its link's token, which is random unless it is given.

    Only its digest is stored.
    """
    token = token or new_token()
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
    unused = Invitation.objects.filter(id=invitation.id, used_by=None)
    if not unused.select_for_update():
        raise ValidationError(_("This link has been used already."))
    user.is_superuser |= invitation.campaign is None
    user.save()
    unused.update(used_by=user)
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


def remove_member(*, membership: Membership, user: User) -> None:
    """Take the member out of the campaign. Their reviews stay."""
    with places.locked(membership.campaign_id) as campaign:
        if _give_up_role(campaign, membership):
            campaign.memberships.filter(id=membership.id).delete()
            details = {"member": membership.user.username}
            campaign.events.create(user=user, action=Event.Action.REMOVED, details=details)


def change_role(*, membership: Membership, role: Role, user: User) -> None:
    with places.locked(membership.campaign_id) as campaign:
        present = campaign.memberships.filter(id=membership.id)
        if not present.filter(role=role).exists() and (old := _give_up_role(campaign, membership)):
            present.update(role=role)
            details = {"member": membership.user.username, "role": [old, role]}
            campaign.events.create(user=user, action=Event.Action.ROLE, details=details)


def _give_up_role(campaign: Campaign, membership: Membership) -> str | None:
    """Refuse if the member must keep their role, or else end what rests on it, and return it.

    Returns None if they have left meanwhile. Needs the campaign's lock.
    """
    member = membership.user
    if member.is_superuser:
        message = _(
            "%(name)s is an administrator, and so manages every campaign. Whoever runs the "
            "server can end that with “darega user demote”."
        )
        raise ValidationError(message % {"name": member.username})
    role = campaign.memberships.filter(id=membership.id).values_list("role", flat=True).first()
    if role == Role.MANAGER:
        if campaign.memberships.filter(role=Role.MANAGER).count() == 1:
            raise ValidationError(_("A campaign needs a manager. Appoint another one first."))
        # Or they could come back through a link of their own.
        campaign.invitations.filter(sender=member).delete()
    return role


def _described(invitation: Invitation) -> dict[str, str]:
    return {"role": invitation.role} | ({"note": invitation.note} if invitation.note else {})
