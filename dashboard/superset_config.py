"""Superset's settings. `clickstream dashboard` sets SUPERSET_HOME, and makes the secret in it."""

import os
from pathlib import Path

from superset.config import TALISMAN_CONFIG

_HOME = Path(os.environ["SUPERSET_HOME"])

SECRET_KEY = (_HOME / "secret").read_text()
SQLALCHEMY_DATABASE_URI = f"sqlite:///{_HOME / 'superset.db'}?check_same_thread=false"
# Browsers share cookies between the ports of a host, and many local applications call theirs `session`.
SESSION_COOKIE_NAME = "clickstream_superset"
LOG_LEVEL = "WARNING"

# The stock policy lets pages load a tracking pixel, web fonts and map tiles. This one allows no other host.
TALISMAN_CONFIG["content_security_policy"] = {
    directive: [source for source in sources if "." not in source] if isinstance(sources, list) else sources
    for directive, sources in TALISMAN_CONFIG["content_security_policy"].items()
}

EXTRA_CATEGORICAL_COLOR_SCHEMES = [
    {
        "id": "clickstream",
        "label": "Clickstream",
        "isDefault": True,
        "colors": [
            "#2b7a9b",
            "#e39b3b",
            "#4c9f70",
            "#8268b3",
            "#c9584f",
            "#7fbfd6",
            "#a9793f",
            "#d98cb3",
            "#9bb04a",
            "#7a7f87",
        ],
    }
]
EXTRA_SEQUENTIAL_COLOR_SCHEMES = [
    {"id": "clickstream", "label": "Clickstream", "colors": ["#eaf4f8", "#4ba3c3"]}
]
