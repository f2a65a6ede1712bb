"""The product's settings, in a scratch home. DAREGA_TEST_DATABASE=postgresql changes the engine."""

import atexit
import os
import shutil
import tempfile

from nlp.processes import use_one_blas_thread

for _name in [name for name in os.environ if name.startswith("DAREGA_")]:
    if not _name.startswith("DAREGA_TEST_"):
        del os.environ[_name]
os.environ["DAREGA_HOME"] = tempfile.mkdtemp(prefix="darega-test-")
# Tiny models gain nothing from threads, which on a busy machine wait for each other at every step.
use_one_blas_thread()
atexit.register(shutil.rmtree, os.environ["DAREGA_HOME"], ignore_errors=True)

from annotation.config.settings import *  # noqa: E402, F403
from annotation.config.settings import DATABASES, HOME  # noqa: E402

if os.environ.get("DAREGA_TEST_DATABASE") == "postgresql":
    # The port is filled in when the tests have started their server.
    DATABASES["default"] = {
        "ENGINE": "django.db.backends.postgresql",
        "HOST": "127.0.0.1",
        "USER": "darega",
        "NAME": "postgres",
    }
else:
    DATABASES["default"]["TEST"] = {"NAME": HOME / "test.sqlite3"}  # a file, for real locking
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
