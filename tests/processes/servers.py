"""The servers round the shop."""

from tests.processes.shop import ROOT, free_port, listens
from tests.programs import require


def start_redis(shop):
    """Start it, or start it again at the same address, with nothing in it."""
    url = shop.environment.setdefault("REDIS_URL", f"redis://127.0.0.1:{free_port()}")
    port = url.rpartition(":")[2]
    options = ["--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", shop.logs]
    shop.spawn("redis", [require("redis-server"), *options])
    shop.wait_for("redis", lambda: listens(int(port)))


def start_proxy(shop, port):
    """Caddy, with the Caddyfile that ships. Returns the root certificate that it made."""
    home = shop.logs / "caddy"
    config = shop.logs / "Caddyfile"
    # It must leave the machine alone: no admin port, no port 80, no change to its trust store.
    options = "admin off\nauto_https disable_redirects\nskip_install_trust\ndefault_bind 127.0.0.1"
    config.write_text(f"{{\n{options}\n}}\nimport {ROOT / 'deploy/Caddyfile'}\n")
    variables = [f"XDG_{kind}_HOME={home}" for kind in ("DATA", "CONFIG")]
    variables.append(f"WEB_ADDRESS=127.0.0.1:{shop.port}")
    shop.spawn("proxy", ["env", *variables, require("caddy"), "run", "--config", config])
    shop.wait_for("proxy", lambda: listens(port) and "certificate obtained" in shop.log("proxy"))
    return str(home / "caddy/pki/authorities/local/root.crt")
