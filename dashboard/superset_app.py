"""Superset with the dashboard imported. This runs in Superset's environment, and imports nothing of ours."""

import json
import os
from pathlib import Path
from typing import Any

import superset_dates
from flask import Flask, g
from jinja2 import ChoiceLoader, FileSystemLoader
from superset.app import create_app
from werkzeug.security import check_password_hash

_HOME = Path(os.environ["SUPERSET_HOME"])
_USER = "admin"
#: A dataset's lists, and the field that names an item of each.
_PARTS = {"columns": "column_name", "metrics": "metric_name"}

Fields = dict[str, Any]


def create() -> Flask:
    """Everything happens in the server's own process, because each start of Superset takes many seconds."""
    app: Flask = create_app()
    ours = FileSystemLoader(Path(__file__).with_name("templates"))
    app.jinja_env.loader = ChoiceLoader([ours, app.jinja_env.loader])
    with app.test_request_context():
        superset_dates.install(app)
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
    """The password is the one changed last, in the file or in Superset. A stale file is emptied."""
    from superset.extensions import security_manager as users

    file, applied = _HOME / "password", _HOME / "password.applied"
    password = file.read_text().strip()
    user = users.find_user(_USER) or users.add_user(
        _USER, "Clickstream", "Admin", "admin@localhost", users.find_role("Admin"), password
    )
    if password and not (applied.exists() and check_password_hash(applied.read_text(), password)):
        users.reset_password(user.id, password)
        applied.write_text(user.password)
    elif not check_password_hash(user.password, password):
        file.write_text("")
        applied.unlink(missing_ok=True)
    return user


def _import_assets() -> None:
    from superset.commands.importers.v1.assets import ImportAssetsCommand

    wanted, record = (_HOME / "assets.json").read_text(), _HOME / "imported.json"
    last = json.loads(record.read_text()) if record.exists() else {}
    files = {
        name: json.dumps(_with_edits(asset, last.get(name, {})) if name.startswith("datasets/") else asset)
        for name, asset in json.loads(wanted).items()
    }
    passwords = {"databases/warehouse.yaml": os.environ["WAREHOUSE_READER_PASSWORD"]}
    ImportAssetsCommand(files, passwords=passwords).run()
    record.write_text(wanted)


def _with_edits(dataset: Fields, last: Fields) -> Fields:
    """Our dataset with what users have added or changed, all of which Superset's import would undo."""
    from superset.connectors.sqla.models import SqlaTable
    from superset.extensions import db

    saved = db.session.query(SqlaTable).filter_by(uuid=dataset["uuid"]).one_or_none()
    if not saved:
        return dataset
    merged = dataset | _edits(saved, last, ["table_name", "sql", "main_dttm_col"])
    for part, key in _PARTS.items():
        items, before = ({item[key]: item for item in each.get(part, [])} for each in (dataset, last))
        for item in getattr(saved, part):
            name = getattr(item, key)
            if name not in items or (last and name not in before):
                # The import leaves alone the fields that it isn't given, but insists on an expression.
                items[name] = {key: name, "expression": item.expression}
            else:
                items[name] = items[name] | _edits(item, before.get(name, {}), list(items[name]))
        merged[part] = list(items.values())
    return merged


def _edits(saved: object, last: Fields, fields: list[str]) -> Fields:
    """The fields that are no longer as the last import left them."""
    return {
        name: getattr(saved, name) for name in fields if name in last and getattr(saved, name) != last[name]
    }
