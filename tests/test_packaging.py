"""The package, installed as its users install it, away from the checkout."""

import json
import subprocess
import sys
import zipfile

import pytest
import requests

from tests.hostsite.running import try_nursery
from tests.processes.shop import ROOT, Shop
from tests.programs import require

pytestmark = pytest.mark.packaging


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(folder, requirement):
    run(sys.executable, "-m", "venv", folder / "venv")
    run(folder / "venv/bin/pip", "install", "--quiet", "--no-compile", requirement, cwd=folder)
    return folder / "venv/bin"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    [path] = folder.glob("*.whl")
    return path


def test_the_wheel_holds_every_file_of_the_product_and_the_licence(wheel):
    tracked = run(require("git"), "ls-files", "movieshop", "recommender", "templates", cwd=ROOT)
    wanted = {
        f"movieshop/{path}" if path.startswith("templates/") else path
        for path in tracked.splitlines()
    }
    with zipfile.ZipFile(wheel) as archive:
        held = set(archive.namelist())
    assert wanted <= held
    assert any(path.endswith("/licenses/LICENSE") for path in held)
    assert not any(path.startswith("tests/") for path in held)


def test_the_base_install_from_git_serves_another_site_without_the_shops_packages(tmp_path):
    require("git")
    programs = install(tmp_path, f"git+{ROOT.as_uri()}")
    listed = json.loads(run(programs / "pip", "list", "--format=json"))
    names = {package["name"].lower() for package in listed}
    assert not names & {"celery", "django-allauth", "djangorestframework", "granian", "stripe"}
    try_nursery(programs / "python", tmp_path)
    refusal = subprocess.run([programs / "movieshop", "demo"], capture_output=True, text=True)
    assert "[shop]" in refusal.stderr


def test_the_shop_extra_of_the_wheel_runs_the_demo(wheel, tmp_path):
    programs = install(tmp_path, f"{wheel}[shop]")
    with Shop(tmp_path) as shop:
        shop.command, shop.folder = [programs / "movieshop"], tmp_path
        assert f"DATA_DIR={tmp_path / 'data'}\n" in shop.start_demo()
        for path in ("/", "/static/shop/shop.css", "/admin/login/", "/api/v1/schema/"):
            assert requests.get(shop.url + path).status_code == 200
        listed = requests.get(f"{shop.url}/api/v1/shelves/also_bought/?item=toy-story-1995")
        assert listed.json()["results"]
