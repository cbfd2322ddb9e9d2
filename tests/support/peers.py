"""The real pi and oh-my-pi, as `make test-peers` installs them."""

import json
from pathlib import Path

_PEERS = Path(__file__).parents[2] / ".cache" / "peers"
PATH = f"{_PEERS}/node/bin:{_PEERS}/bun/node_modules/.bin:/usr/bin:/bin"
COMMANDS = {
    "pi": [f"{_PEERS}/pi/node_modules/.bin/pi", "--offline"],
    "omp": [f"{_PEERS}/omp/node_modules/.bin/omp"],
}
RESUME = {"pi": "--session", "omp": "--resume"}


def are_installed():
    return (_PEERS / "ready").exists()


def set_up(home, url):
    """Give both the model `local/m` at this address, and no first-run questions."""
    model = {"id": "m", "name": "m", "contextWindow": 1_000_000, "maxTokens": 4096}
    models = {
        "providers": {
            "local": {"api": "openai-completions", "baseUrl": url, "apiKey": "none", "models": [model]}
        }
    }
    for name, content in {
        ".pi/agent/models.json": models,
        ".pi/agent/settings.json": {"defaultProvider": "local", "defaultModel": "m"},
        ".omp/agent/models.yml": models,
        ".omp/agent/config.yml": {
            "modelRoles": {"default": "local/m"},
            "startup": {"checkUpdate": False, "setupWizard": False},
        },
    }.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(json.dumps(content))
