import gettext
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from django.core.management import call_command

ROOT = Path(__file__).parents[2]
CATALOGUE = Path("annotation/locale/ja/LC_MESSAGES/django")


def test_every_message_is_translated_and_the_compiled_catalogue_is_current(
    tmp_path, monkeypatch, settings
):
    if not shutil.which("msgfmt"):
        pytest.skip("gettext is not installed (no msgfmt on PATH)")
    for folder in ("annotation", "nlp", "templates"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    settings.LOCALE_PATHS = [tmp_path / "annotation/locale"]
    call_command("makemessages", locale=["ja"], no_obsolete=True, verbosity=0)
    compile_it = ["msgfmt", "--statistics", "-o", "fresh.mo", f"{CATALOGUE}.po"]
    statistics = subprocess.run(compile_it, capture_output=True, text=True, check=True).stderr
    assert not re.search("untranslated|fuzzy", statistics), "run `make messages`, and translate"
    assert messages(tmp_path / "fresh.mo") == messages(ROOT / f"{CATALOGUE}.mo")


def messages(path):
    with path.open("rb") as compiled:
        return gettext.GNUTranslations(compiled)._catalog | {"": ""}


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", check=True, dry_run=True)
