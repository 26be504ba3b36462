import io
import os
import re

import pytest
from hypothesis import HealthCheck, settings

from ruledsl import bundled, cli

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=30, suppress_health_check=list(HealthCheck)
)
settings.register_profile("thorough", settings.get_profile("seeded"), derandomize=False, max_examples=3000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))

# A fault in ruledsl itself must fail a test, not become a polite message.
os.environ["RULEDSL_DEBUG"] = "1"

# The tests that go through every bundled file are quick only for these.
QUICK_GAMES = {"lcr", "gimme-the-money", "get-rich", "pig", "hearts"}
OTHER_FILES = {*bundled.games(), *bundled.house_rules()} - QUICK_GAMES


def pytest_collection_modifyitems(items):
    """Marks what `make test` leaves to `make long-test`. It still runs every file's own examples."""
    for item in items:
        given = item.name.partition("[")[2]
        is_a_sweep = item.path.name != "test_examples.py" and any(
            re.search(rf"\b{name}\b", given) for name in OTHER_FILES if name in given
        )
        if is_a_sweep or item.path.parent.name == "long" or {"browser", "peers"} & set(item.fixturenames):
            item.add_marker("long")


@pytest.fixture(autouse=True, scope="session")
def _temporary_code_cache(tmp_path_factory):
    os.environ["RULEDSL_CODE_CACHE"] = str(tmp_path_factory.mktemp("code"))


@pytest.fixture
def code_cache(monkeypatch, tmp_path):
    """A folder for machine code that no other test has used."""
    monkeypatch.setenv("RULEDSL_CODE_CACHE", str(tmp_path / "code"))
    return tmp_path / "code"


@pytest.fixture
def command(capsys, monkeypatch, tmp_path):
    """Runs `ruledsl` in this process and an empty folder, giving its exit code, output and errors."""

    def command(*arguments, answers=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(answers))
        code = cli.run(list(map(str, arguments)))
        return (code, *capsys.readouterr())

    monkeypatch.chdir(tmp_path)
    return command
