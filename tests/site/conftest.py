"""Tests of the site. `make test` runs them on SQLite, and again on PostgreSQL with Redis."""

import pytest
from django.contrib.auth.models import User
from django.db import connection

from benchmarks.servers import NotInstalledError, PostgreSQL, Redis, Site
from tests.site import builders


def _started(server_class, **options):
    try:
        server = server_class(**options)
    except NotInstalledError as missing:
        pytest.skip(str(missing))
    with server:
        yield server


@pytest.fixture(scope="session")
def postgresql():
    yield from _started(PostgreSQL, fsync=False)


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    if connection.vendor == "postgresql":
        connection.settings_dict["PORT"] = request.getfixturevalue("postgresql").port


@pytest.fixture
def redis():
    yield from _started(Redis)


@pytest.fixture
def idle_site(request):
    """A whole Darega of its own, on this run's kind of database, not yet started."""
    servers = {}
    if connection.vendor == "postgresql":
        servers["database_url"] = request.getfixturevalue("postgresql").new_database()
        servers["broker_url"] = request.getfixturevalue("redis").url
    site = Site(**servers)
    yield site
    site.__exit__()


@pytest.fixture
def site(idle_site):
    idle_site.start()
    return idle_site


@pytest.fixture
def manager(transactional_db):
    return User.objects.create_user("manager")


@pytest.fixture
def manager_client(client, manager):
    client.force_login(manager)
    return client


@pytest.fixture
def make_campaign(manager):
    """An open campaign of `manager`'s, with a question in each of `questions` documents."""

    def make(questions=3, **settings):
        return builders.open_campaign(manager, questions, **settings)

    return make
