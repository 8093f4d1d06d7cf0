"""The production path of docs/deployment.md, with real processes in place of containers."""

import json
import shutil
import subprocess

import pytest
import requests
import yaml

from movieshop.launcher.cli import parser
from tests.processes.audience import Shopper
from tests.processes.servers import start_proxy, start_redis
from tests.processes.shop import ROOT, Shop, clean_environment, free_port, wait_until
from tests.programs import require

pytestmark = pytest.mark.processes

BY_PROXY = {"X-Forwarded-Proto": "https", "X-Forwarded-For": "127.0.0.1"}
SECRETS = {
    "SECRET_KEY": "a key that is long and varied enough to pass for a random one",
    "POSTGRES_PASSWORD": "made-up",
    "METRICS_TOKEN": "made-up",
    "STRIPE_SECRET_KEY": "sk_live_made_up",
    "STRIPE_WEBHOOK_SECRET": "whsec_made_up",
}


def filled_in_example():
    lines = (ROOT / "deploy/env.example").read_text().splitlines()
    return dict(line.split("=", 1) for line in lines if line[:1].isalpha()) | SECRETS


def test_the_example_settings_pass_the_deployment_checks(tmp_path):
    shop = Shop(tmp_path, DATA_DIR=str(tmp_path), **filled_in_example())
    assert "no issues (0 silenced)" in shop.manage("check", "--deploy").stdout
    del shop.environment["EMAIL_URL"]
    assert "operations.W001" in shop.manage("check", "--deploy").stderr


def test_the_compose_file_is_valid_and_publishes_only_the_proxy(tmp_path):
    shutil.copy(ROOT / "compose.yaml", tmp_path)
    (tmp_path / ".env").write_text("".join(f"{k}={v}\n" for k, v in filled_in_example().items()))
    command = [require("docker-compose"), "config"]
    resolved = subprocess.check_output(command, cwd=tmp_path, env=clean_environment())
    services = yaml.safe_load(resolved)["services"]
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]
    for role in ("web", "worker", "beat"):
        assert parser().parse_args(services[role]["command"]).command == role


def test_behind_the_proxy_a_sale_is_mailed_logged_and_counted(postgresql, shop, mail_server):
    port = free_port()
    site = f"https://localhost:{port}"
    shop.environment |= {"SITE_URL": site, "METRICS_TOKEN": "made-up", "EMAIL_URL": mail_server.url}
    start_redis(shop)
    shop.start("worker", "beat", "web")
    shopper = Shopper(site, "shopper")
    shopper.http.trust_env, shopper.http.verify = False, start_proxy(shop, port)

    assert "max-age" in shopper.send("GET", "/").headers["Strict-Transport-Security"]
    shopper.send("GET", "/static/shop/shop.css")
    shopper.buy("f1")
    wait_until(lambda: mail_server.messages)
    assert b"Film f1" in mail_server.messages[0]
    direct = requests.get(shop.url, allow_redirects=False)
    assert direct.headers["Location"].startswith("https://")

    for _ in range(20):
        # Each is a new connection, so they spread over the web processes.
        requests.get(f"{shop.url}/api/v1/shelves/also_viewed/?item=f1", headers=BY_PROXY)
    token = {"Authorization": "Bearer made-up"}
    assert shopper.http.get(f"{site}/metrics", headers=token).status_code == 404
    metrics = requests.get(f"{shop.url}/metrics", headers=token).text
    assert 'movieshop_lists_total{shelf="also_viewed",source="related"} 20.0' in metrics
    lines = [json.loads(line) for line in shop.log("web").splitlines()]
    assert "checkout:start" in {line.get("view") for line in lines}
    assert "ERROR" not in {line["level"] for line in lines}
