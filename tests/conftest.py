import os
import tarfile
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


NO_DATA = "DAREGA_TEST_DATA does not name the folder of public test data"


def pytest_sessionfinish(session):
    """With DAREGA_TEST_FORBID_SKIPS, a lack of public data is the only excuse for a skip."""
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped", [])
    unexcused = [report for report in skipped if NO_DATA not in report.longreprtext]
    if unexcused and os.environ.get("DAREGA_TEST_FORBID_SKIPS"):
        print("\nA test was skipped, and DAREGA_TEST_FORBID_SKIPS is set.")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def outside_data():
    """The folder of public data that is not part of the project."""
    folder = os.environ.get("DAREGA_TEST_DATA")
    if not folder:
        pytest.skip(NO_DATA)
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def kwdlc(outside_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpora")
    with tarfile.open(outside_data / "corpora.tar.xz") as archive:
        wanted = (member for member in archive if "KWDLC/" in member.name)
        archive.extractall(folder, wanted, filter="data")
    return folder / "KWDLC"
