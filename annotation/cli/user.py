"""`darega user`: accounts, for whoever runs the server."""

import sys
from typing import Annotated

import typer
from django.contrib.auth.models import User
from django.db import transaction

from annotation.cli.campaign.shell import campaign_named, say
from annotation.models import Role
from annotation.services import accounts, teams

app = typer.Typer(add_completion=False, no_args_is_help=True, help="Accounts and API tokens.")

Username = Annotated[str, typer.Argument(help="The name that they log in with.")]


@app.command("list")
def list_users() -> None:
    """Print each account with its roles."""
    for user in User.objects.prefetch_related("memberships__campaign").order_by("username"):
        roles = [f"{member.role} of {member.campaign}" for member in user.memberships.all()]
        print(user.username, "administrator" if user.is_superuser else ", ".join(roles), sep="\t")


@app.command()
def create(
    username: Username,
    admin: Annotated[bool, typer.Option("--admin", help="Manages every campaign.")] = False,
    campaign: Annotated[str | None, typer.Option(help="A campaign to join.")] = None,
    role: Annotated[Role, typer.Option(help="The role in that campaign.")] = Role.RESEARCHER,
) -> None:
    """Create an account without a password, for a script."""
    if admin == (campaign is not None):
        sys.exit("Error: give either --admin or --campaign.")
    with transaction.atomic():
        user = accounts.create_account(username=username, administrator=admin)
        if campaign is not None:
            teams.add_member(campaign=campaign_named(campaign), member=user, role=role, user=None)
    say("Created. `darega user token` gives it a token, and `reset-password` a password.")


@app.command()
def promote(username: Username) -> None:
    """Make an account an administrator, who manages every campaign."""
    accounts.set_administrator(user=_user_named(username), administrator=True)
    say("Promoted.")


@app.command()
def demote(username: Username) -> None:
    """End an administrator's rights. They keep their roles in the campaigns that they joined."""
    accounts.set_administrator(user=_user_named(username), administrator=False)
    say("Demoted. `darega user list` shows the roles that they keep.")


@app.command()
def reset_password(username: Username) -> None:
    """Set a new password, typed or piped in. This logs the user out and unlocks the account."""
    user = _user_named(username)
    if sys.stdin.isatty():
        password = typer.prompt("New password", hide_input=True, confirmation_prompt=True, err=True)
    else:
        password = sys.stdin.readline().rstrip("\r\n")
    accounts.reset_password(user=user, password=password)
    say("The password is changed. API tokens still work; `darega user revoke-tokens` ends them.")


@app.command()
def unlock(username: Username) -> None:
    """Forget the wrong passwords that locked an account."""
    accounts.unlock(user=_user_named(username))
    say("Unlocked.")


@app.command()
def token(
    username: Username,
    name: Annotated[str, typer.Option(help="What it is for.")] = "command line",
) -> None:
    """Print a new API token. It is not shown again."""
    print(accounts.create_api_token(user=_user_named(username), name=name))


@app.command()
def revoke_tokens(username: Username) -> None:
    """Revoke all of an account's API tokens."""
    tokens = list(_user_named(username).api_tokens.all())
    for token in tokens:
        accounts.revoke_api_token(token=token)
    say(f"Tokens revoked: {len(tokens)}")


def _user_named(username: str) -> User:
    user = User.objects.filter(username=User.normalize_username(username.strip())).first()
    if user is None:
        sys.exit(f"Error: there is no account named {username!r}. `darega user list` shows all.")
    return user
