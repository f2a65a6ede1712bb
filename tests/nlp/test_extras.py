import re
import shlex

import pytest

from nlp import extras


@pytest.mark.parametrize("quote", ["'", '"'])
def test_the_command_names_the_extras_own_packages(quote, monkeypatch):
    needs = ["django", "torch>=2; extra == 'train'", "pyknp; extra == 'knp'"]
    monkeypatch.setattr(extras, "requires", lambda _: [n.replace("'", quote) for n in needs])
    command = shlex.split(extras.install_command("train"))
    assert command[-1] == "torch>=2"
    assert not {"django", "pyknp"} & set(command)


def test_the_command_for_this_installation_installs_something():
    assert re.search(r"torch|\[train\]", extras.install_command("train").partition(" install")[2])
