"""House rules for the files that deploy Shortlist. No container runs here."""

import re
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
import yaml
from dotenv import dotenv_values

from api.hiring.routes.operator import exposition
from shortlist.engine.settings import Settings
from shortlist.hiring.admin.status import status

ROOT = Path(__file__).parents[2]
MANUAL = sorted(f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md"))
COMPOSE = yaml.safe_load((ROOT / "docker-compose.yml").read_text())
SERVICES = COMPOSE["services"]
DOCKERFILE = (ROOT / "Dockerfile").read_text()
EXAMPLE = dotenv_values(ROOT / ".env.example")
SECRET = re.compile(r"PASSWORD|PWD|SECRET|DATABASE_URL")


def test_every_image_is_pinned_to_one_release():
    images = [service["image"] for service in SERVICES.values() if "build" not in service]
    for image in [*images, *re.findall(r"^FROM (\S+)", DOCKERFILE, re.M)]:
        assert re.search(r":v?\d+\.\d+\.\d+|^postgres:\d+\.\d+", image), image


@pytest.mark.parametrize("name", SERVICES)
def test_a_service_is_not_root_is_checked_and_keeps_to_loopback(name):
    service = SERVICES[name]
    user = re.search(r"^USER (\S+)", DOCKERFILE, re.M)[1] if "build" in service else service["user"]

    assert user not in ("root", "0")
    assert service["cap_drop"] == ["ALL"]
    assert service["restart"] == "no" or service["healthcheck"]["test"]
    loopback = "${API_LISTENS_ON:-127.0.0.1}:" if name == "api" else "127.0.0.1:"
    assert all(port.startswith(loopback) for port in service.get("ports", []))
    for volume in service.get("volumes", []):
        source = volume.partition(":")[0]
        assert source in COMPOSE["volumes"] or ((ROOT / source).exists() and volume.endswith(":ro"))


def test_no_secret_has_a_default():
    settings = [item for s in SERVICES.values() for item in s.get("environment", {}).items()]
    secrets = [value for name, value in settings if SECRET.search(name) and value]

    assert secrets
    for value in secrets:
        assert re.search(r"\$\{(\w+):\?", value)[1] in EXAMPLE
    assert not any(EXAMPLE.values())


def test_each_new_env_file_has_secrets_of_its_own_and_is_never_replaced(tmp_path):
    shutil.copytree(ROOT / "deploy", tmp_path / "deploy")
    shutil.copy(ROOT / ".env.example", tmp_path)

    def make():
        return subprocess.run([tmp_path / "deploy/make-env.sh"], capture_output=True).returncode

    assert make() == 0
    made = dotenv_values(tmp_path / ".env")
    assert made["SHORTLIST_RESEND_WEBHOOK_SECRET"] == ""  # Resend gives that one out.
    secrets = [value for name, value in made.items() if SECRET.search(name) and value]
    assert len(set(secrets)) == 5
    assert all(len(secret) == 48 for secret in secrets)
    assert (tmp_path / ".env").stat().st_mode & 0o077 == 0
    assert make() != 0
    assert dotenv_values(tmp_path / ".env") == made


@pytest.mark.parametrize("file", [".env.example", "docker-compose.yml", "README.md", *MANUAL])
def test_every_setting_that_is_named_exists(file):
    named = set(re.findall(r"SHORTLIST_([A-Z_]+)", (ROOT / file).read_text()))

    assert {name.lower() for name in named} <= Settings.model_fields.keys()


@pytest.mark.parametrize("file", ["README.md", *MANUAL])
def test_every_link_in_the_manual_leads_somewhere(file):
    page = ROOT / file
    for path, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if heading:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            assert heading in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], path


def test_the_image_gets_every_package_and_nothing_private():
    lines = (ROOT / ".dockerignore").read_text().splitlines()
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]

    assert "*" in lines
    let_in = {line[1:] for line in lines if line.startswith("!")}
    assert let_in == {*packages, "README.md", "constraints.txt", "pyproject.toml"}


def test_a_worker_is_given_longer_to_stop_than_a_mail_may_take():
    longest = Settings().smtp_timeout.span.total_seconds() + 2
    unit = (ROOT / "server/install/templates/shortlist.service").read_text()

    assert int(SERVICES["worker"]["stop_grace_period"].removesuffix("s")) > longest
    assert int(re.search(r"TimeoutStopSec=(\d+)", unit)[1]) > longest


def test_every_alert_is_about_a_metric_that_exists(desk):
    exposed = exposition(desk.ask(status), desk.now).decode()
    named = set(re.findall(r"shortlist_\w+", (ROOT / "deploy/alerts.yml").read_text()))

    assert named
    assert named <= set(re.findall(r"^\w+", exposed, re.M))
