"""Superset with the dashboard imported. This runs in Superset's environment, and imports nothing of ours."""

import json
import os
from pathlib import Path

from flask import Flask, g
from superset.app import create_app

_HOME = Path(os.environ["SUPERSET_HOME"])
_USER = "admin"


def create() -> Flask:
    """Everything happens in the server's own process, because each start of Superset takes many seconds."""
    app: Flask = create_app()
    with app.test_request_context():
        _migrate()
        g.user = _administrator()
        _import_assets()
    return app


def _migrate() -> None:
    """`superset db upgrade` and `superset init`, once for each installation."""
    from flask_migrate import upgrade
    from superset.extensions import appbuilder, security_manager

    installed, migrated = (_HOME / "venv" / "installed").read_text(), _HOME / "migrated"
    if not migrated.exists() or migrated.read_text() != installed:
        upgrade()
        appbuilder.add_permissions(update_perms=True)
        security_manager.sync_role_definitions()
        migrated.write_text(installed)


def _administrator() -> object:
    from superset.extensions import security_manager as users

    password = (_HOME / "password").read_text().strip()
    if user := users.find_user(_USER):
        users.reset_password(user.id, password)
        return user
    return users.add_user(
        _USER, "Clickstream", "Admin", "admin@localhost", users.find_role("Admin"), password
    )


def _import_assets() -> None:
    from superset.commands.importers.v1.assets import ImportAssetsCommand

    assets = json.loads((_HOME / "assets.json").read_text())
    files = {name: json.dumps(asset) for name, asset in assets.items()}
    passwords = {"databases/warehouse.yaml": os.environ["WAREHOUSE_READER_PASSWORD"]}
    ImportAssetsCommand(files, passwords=passwords).run()
