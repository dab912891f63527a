"""Date ranges. Superset would drop the time of day from a range on days, and show other days' figures."""

from datetime import datetime, time
from typing import Any
from urllib.parse import urlsplit

from flask import Flask, Response, jsonify, request

_WHOLE_DAYS = "These figures are kept by whole days. Start and end the range at midnight (00:00:00)."


def install(app: Flask) -> None:
    from superset.db_engine_specs.clickhouse import ClickHouseBaseEngineSpec

    ClickHouseBaseEngineSpec.convert_dttm = classmethod(_literal)
    app.after_request(_refuse_in_the_dialog)


def _literal(spec: Any, target_type: str, dttm: datetime, db_extra: object = None) -> str | None:
    """One end of a range, as SQL."""
    from sqlalchemy import types
    from superset.exceptions import QueryObjectValidationError

    column = spec.get_sqla_column_type(target_type)
    if isinstance(column, types.Date):
        if dttm.time() != time.min:
            raise QueryObjectValidationError(_WHOLE_DAYS)
        return f"toDate('{dttm:%Y-%m-%d}')"
    # ClickHouse reads plain text in the column's zone, but toDateTime() in the server's.
    return f"'{dttm:%Y-%m-%d %H:%M:%S}'" if isinstance(column, types.DateTime) else None


def _refuse_in_the_dialog(response: Response) -> Response:
    """The dashboard's date dialog asks what a range means. Given an error, it shows it and disables Apply."""
    page = urlsplit(request.referrer or "").path
    is_ours = page.rstrip("/").removesuffix("-phone") == "/superset/dashboard/clickstream"
    if is_ours and request.path == "/api/v1/time_range/" and response.status_code == 200:
        ends = [each[end] for each in response.json["result"] for end in ("since", "until")]
        if any(end and datetime.fromisoformat(end).time() != time.min for end in ends):
            response = jsonify(message=_WHOLE_DAYS)
            response.status_code = 400
    return response
