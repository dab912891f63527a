"""Each kind of chart, as the parameters that Superset's chart editor would save."""

from typing import Any

from clickstream.dashboard.definition import Chart, Dataset

Params = dict[str, Any]


def chart_params(chart: Chart, dataset: Dataset) -> Params:
    # The dashboard's date filter takes the place of this one.
    dates = {
        "expressionType": "SIMPLE",
        "clause": "WHERE",
        "subject": "day",
        "operator": "TEMPORAL_RANGE",
        "comparator": "No filter",
    }
    kinds = {"number": _number, "heatmap": _heatmap, "table": _table, "log": _table, "text": _text}
    draw = kinds.get(chart.kind, _plot)
    return {
        "adhoc_filters": [dates] if "day" in dataset.columns else [],
        "row_limit": chart.limit,
        **draw(chart, dataset.metrics[chart.metrics[0]].format),
    }


def _number(chart: Chart, format: str) -> Params:
    return {
        "viz_type": "big_number_total",
        "metric": chart.metrics[0],
        "y_axis_format": format,
        "subtitle": chart.note,
        "header_font_size": 0.5,
        "subtitle_font_size": 0.2,
    }


def _table(chart: Chart, format: str) -> Params:
    """A table puts the largest of its first metric on top, and a log the latest of its first column."""
    latest = {"expressionType": "SQL", "sqlExpression": f'max("{chart.by[0]}")', "label": "latest"}
    return {
        "viz_type": "table",
        "query_mode": "aggregate",
        "groupby": chart.by,
        "metrics": chart.metrics,
        "timeseries_limit_metric": latest if chart.kind == "log" else chart.metrics[0],
        "order_desc": True,
        "show_cell_bars": False,
        "column_config": {chart.metrics[0]: {"showCellBars": chart.kind == "table"}},
        "color_pn": False,
        # Anyone who can reach the shop chooses its paths and UTM tags.
        "allow_render_html": False,
    }


def _text(chart: Chart, format: str) -> Params:
    """The columns alone, in the order of the first metric."""
    return {**_table(chart, format), "metrics": [], "order_desc": False}


def _heatmap(chart: Chart, format: str) -> Params:
    return {
        "viz_type": "heatmap_v2",
        "x_axis": chart.by[0],
        "groupby": chart.by[1],
        "metric": chart.metrics[0],
        "sort_x_axis": "alpha_asc",
        "sort_y_axis": "alpha_asc",
        "normalize_across": "heatmap",
        "linear_color_scheme": "clickstream",
        "show_values": True,
        "bottom_margin": 30,
        "show_legend": False,
        "show_percentage": False,
        "y_axis_format": format,
        "value_bounds": [None, None],
    }


def _plot(chart: Chart, format: str) -> Params:
    days = {"x_axis_time_format": "%-d %b", "tooltipTimeFormat": "%a %-d %b %Y"}
    hours = {"x_axis_time_format": "smart_date", "tooltipTimeFormat": "%a %-d %b %Y, %H:%M"}
    bars = {"viz_type": "echarts_timeseries_bar"}
    labelled = {**bars, "show_value": True, "xAxisForceCategorical": True, "x_axis_sort_asc": True}
    kinds: dict[str, Params] = {
        "area": {**hours, "viz_type": "echarts_area", "opacity": 0.25},
        "lines": {**days, "viz_type": "echarts_timeseries_line", "markerEnabled": True, "markerSize": 5},
        "daily_bars": {**days, **bars, "stack": "Stack", "y_axis_format": "SMART_NUMBER"},
        "bars": {**labelled, "x_axis_sort": chart.by[0]},
        "ranking": {**labelled, "x_axis_sort": chart.metrics[0], "orientation": "horizontal"},
    }
    return {
        "x_axis": chart.by[0],
        "groupby": chart.by[1:],
        "metrics": chart.metrics,
        "time_grain_sqla": None,
        "order_desc": True,
        "y_axis_format": format,
        "show_legend": len(chart.metrics) > 1 or len(chart.by) > 1,
        "rich_tooltip": True,
        "showTooltipTotal": len(chart.by) > 1,
        "truncateXAxis": chart.kind != "daily_bars",
        **kinds[chart.kind],
    }
