"""Expands the definition into the files of Superset's import format."""

import json
from typing import Any
from urllib.parse import quote
from uuid import NAMESPACE_URL, uuid5

from clickstream.core.project import package_dir
from clickstream.core.settings import LOOPBACK, Settings
from clickstream.dashboard.charts import chart_params
from clickstream.dashboard.definition import RELATION, Chart, Dataset, Definition
from clickstream.dashboard.state import with_states

Asset = dict[str, Any]
SLUG = "clickstream"
_PASSWORD_MASK = "X" * 10  # Superset's sign that the password comes apart from the address.
_GRID_COLUMNS = 12
_HEIGHTS, _CHART_HEIGHT = {"number": 18, "text": 18}, 51  # In steps of 8 pixels.


def assets(definition: Definition, reader: Settings) -> dict[str, Asset]:
    """File name -> content. `reader` is the read-only connection; its password is handed over apart."""
    definition = with_states(definition, reader.timezone)
    charts = [chart for tab in definition.tabs for chart in tab.charts]
    files = {
        "metadata.yaml": {"type": "assets"},
        "databases/warehouse.yaml": _database(reader),
        **{
            f"datasets/{name}.yaml": _dataset(name, dataset, reader.prefix)
            for name, dataset in definition.datasets.items()
        },
        **{
            f"charts/{number}.yaml": _chart(chart, definition.datasets[chart.dataset])
            for number, chart in enumerate(charts)
        },
        f"dashboards/{SLUG}.yaml": _dashboard(SLUG, "Clickstream", definition, charts),
        # dashboard/templates/ sends a narrow screen to this one.
        f"dashboards/{SLUG}-phone.yaml": _dashboard(
            f"{SLUG}-phone", "Clickstream (phone)", _stacked(definition), charts
        ),
    }
    return {name: {"version": "1.0.0", **content} for name, content in files.items()}


def _uuid(kind: str, name: str) -> str:
    """The same on every start, so that an import updates what the last one made."""
    return str(uuid5(NAMESPACE_URL, f"clickstream/{kind}/{name}"))


def _database(reader: Settings) -> Asset:
    address = f"{quote(reader.user, safe='')}:{_PASSWORD_MASK}@{reader.host or LOOPBACK}:{reader.port}"
    return {
        "uuid": _uuid("database", "warehouse"),
        "database_name": "Clickstream warehouse",
        "sqlalchemy_uri": f"clickhousedb://{address}/{'?secure=true' if reader.secure else ''}",
        "expose_in_sqllab": True,
        "allow_dml": False,
        "allow_csv_upload": False,
        "extra": {},
    }


def _dataset(name: str, dataset: Dataset, prefix: str) -> Asset:
    return {
        "uuid": _uuid("dataset", name),
        "database_uuid": _uuid("database", "warehouse"),
        "table_name": name,
        "sql": RELATION.sub(rf"{prefix}\1.\2", dataset.sql),
        "main_dttm_col": "day" if "day" in dataset.columns else None,
        "columns": [
            {"column_name": column, "type": type, "is_dttm": type.startswith("Date"), "groupby": True}
            for column, type in dataset.columns.items()
        ],
        "metrics": [
            {"metric_name": label, "expression": metric.sql, "d3format": metric.format}
            for label, metric in dataset.metrics.items()
        ],
    }


def _chart(chart: Chart, dataset: Dataset) -> Asset:
    params = chart_params(chart, dataset)
    return {
        "uuid": _uuid("chart", chart.title),
        "dataset_uuid": _uuid("dataset", chart.dataset),
        "slice_name": chart.title,
        "viz_type": params["viz_type"],
        "params": params,
        "is_managed_externally": True,
    }


def _stacked(definition: Definition) -> Definition:
    """The same charts for a phone: each on a row of its own, and numbers in pairs."""
    tabs = []
    for tab in definition.tabs:
        rows: list[list[Chart]] = []
        for chart in tab.charts:
            if chart.kind == "number" and rows and [each.kind for each in rows[-1]] == ["number"]:
                rows[-1].append(chart.model_copy(update={"width": None}))
            else:
                rows.append([chart.model_copy(update={"width": None})])
        tabs.append(tab.model_copy(update={"rows": rows}))
    return definition.model_copy(update={"tabs": tabs})


def _dashboard(slug: str, title: str, definition: Definition, charts: list[Chart]) -> Asset:
    undated = [n for n, chart in enumerate(charts) if "day" not in definition.datasets[chart.dataset].columns]
    dates = {
        "id": "NATIVE_FILTER-dates",
        "type": "NATIVE_FILTER",
        "name": "Dates",
        "filterType": "filter_time",
        "targets": [{}],
        "controlValues": {},
        "cascadeParentIds": [],
        "defaultDataMask": {"extraFormData": {}, "filterState": {}},
        "scope": {"rootPath": ["ROOT_ID"], "excluded": undated},
    }
    return {
        "uuid": _uuid("dashboard", slug),
        "dashboard_title": title,
        "slug": slug,
        "published": True,
        "is_managed_externally": True,  # No edits in Superset: the next start would undo them.
        "css": _css(charts),
        "position": _layout(definition, charts),
        "metadata": {
            "native_filter_configuration": [dates],
            "filter_bar_orientation": "HORIZONTAL",
            "cross_filters_enabled": False,  # The marts have different grains, so a click could filter few.
            "color_scheme": "clickstream",
        },
    }


def _css(charts: list[Chart]) -> str:
    """A top ten reaches its row limit on purpose, so it loses the warning sign. Other charts keep theirs."""
    tops = [
        json.dumps(chart.title, ensure_ascii=False) for chart in charts if "limit" in chart.model_fields_set
    ]
    hidden = [f'[data-test-chart-name={title}] .header-controls [aria-label="warning"]' for title in tops]
    rules = [f"{selector} {{ display: none; }}" for selector in hidden]
    return "\n".join([*rules, (package_dir() / "dashboard" / "dashboard.css").read_text()])


def _layout(definition: Definition, charts: list[Chart]) -> Asset:
    nodes: Asset = {
        "DASHBOARD_VERSION_KEY": "v2",
        "ROOT_ID": {"id": "ROOT_ID", "type": "ROOT", "children": []},
        "GRID_ID": {"id": "GRID_ID", "type": "GRID", "children": [], "parents": ["ROOT_ID"]},
    }

    def add(parent: str, type: str, **meta: Any) -> str:
        id = f"{type}-{len(nodes)}"
        parents = [*nodes[parent].get("parents", []), parent]
        nodes[id] = {"id": id, "type": type, "children": [], "parents": parents, "meta": meta}
        nodes[parent]["children"].append(id)
        return id

    titles = [chart.title for chart in charts]
    tabs = add("ROOT_ID", "TABS")
    for tab in definition.tabs:
        page = add(tabs, "TAB", text=tab.title)
        for row in tab.rows:
            line = add(page, "ROW", background="BACKGROUND_TRANSPARENT")
            for chart in row:
                add(
                    line,
                    "CHART",
                    chartId=titles.index(chart.title),
                    uuid=_uuid("chart", chart.title),
                    sliceName=chart.title,
                    width=chart.width or _GRID_COLUMNS // len(row),
                    height=_HEIGHTS.get(chart.kind, _CHART_HEIGHT),
                )
    return nodes
