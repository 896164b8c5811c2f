"""Fixtures for every test: the command, the optional public data and a real browser."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[1]


class Command:
    """Runs `sturdyboost` in a folder, and checks its exit status."""

    def __init__(self, folder, program=("sturdyboost",)):
        self.folder = folder
        self.program = program

    def start(self, *arguments, **options):
        return subprocess.Popen([*self.program, *map(str, arguments)], cwd=self.folder, **options)

    def __call__(self, *arguments, status=0, stdin=b"", **options):
        result = subprocess.run(
            [*self.program, *map(str, arguments)],
            cwd=self.folder,
            input=stdin,
            capture_output=True,
            timeout=300,
            **options,
        )
        result.stdout, result.stderr = result.stdout.decode(), result.stderr.decode()
        assert result.returncode == status, result.stderr
        return result

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def refuses(self, *arguments, **options):
        """The message of a run that must end with the status for wrong input."""
        return self(*arguments, status=2, **options).stderr.splitlines()[-1]


@pytest.fixture
def cli(tmp_path):
    return Command(tmp_path)


@pytest.fixture
def wheel_cli(tmp_path):
    """The command as pip installs it, in the same folder as `cli`."""
    return Command(tmp_path, (sys.executable, "-m", "sturdyboost"))


@pytest.fixture(scope="module")
def module_cli(tmp_path_factory):
    """For results that several tests share."""
    return Command(tmp_path_factory.mktemp("module"))


@pytest.fixture(scope="session")
def shared_data():
    folder = CHECKOUT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data sets are not beside the checkout")
    return folder


@pytest.fixture(scope="session")
def browser():
    """Headless Firefox, for pages on disk: `browser.get(path.as_uri())`."""
    from selenium import webdriver

    # Given both programs, Selenium downloads nothing.
    firefox, driver = shutil.which("firefox"), shutil.which("geckodriver")
    assert firefox, "firefox is not on the PATH: see environment.yml"
    assert driver, "geckodriver is not on the PATH: see environment.yml"
    options = webdriver.FirefoxOptions()
    # conda-forge's `firefox` is a script, and the driver needs the program behind it.
    options.binary_location = str(Path(firefox).parent / "FirefoxApp" / "firefox")
    options.add_argument("--headless")
    # The pages must work offline, and the browser has no call to make of its own.
    options.set_preference("network.dns.disabled", True)
    options.set_preference("network.proxy.type", 0)
    environment = os.environ | {"LD_LIBRARY_PATH": str(Path(firefox).parents[1] / "lib")}
    with webdriver.Firefox(options, webdriver.FirefoxService(driver, env=environment)) as session:
        session.set_window_size(1200, 900)
        yield session
