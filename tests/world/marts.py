"""Reads the marts, for tests that compare them."""

#: These tell of the pipeline and its deliveries, not of the shop.
_OPERATIONAL = ("dq_", "pipeline_runs", "day_status", "closed_gates")


def _business_marts(warehouse):
    marts = sorted(name for name in warehouse.tables("dm") if not name.startswith(_OPERATIONAL))
    assert {"daily_traffic", "revenue_daily", "events_enriched_v"} <= set(marts)
    return marts


def mart_rows(warehouse):
    return {
        name: sorted(warehouse.stream(f"select * from {warehouse.table('dm', name)}", "TSV"))
        for name in _business_marts(warehouse)
    }


def mart_checksums(warehouse):
    """Each business mart's row count and a checksum of all its columns."""
    marts = _business_marts(warehouse)
    sql = "select count(), sum(cityHash64(toString(tuple(*)))) from {}"
    return {name: warehouse.rows(sql.format(warehouse.table("dm", name)))[0] for name in marts}


def value(warehouse, sql):
    """One value. In the SQL, {stg}, {dds} and so on are the databases."""
    return warehouse.rows(with_databases(warehouse, sql))[0][0]


def execute(warehouse, sql):
    warehouse.client.command(with_databases(warehouse, sql), settings={"mutations_sync": 2})


def with_databases(warehouse, sql):
    for name in ("stg", "ods", "dds", "dm", "meta"):
        sql = sql.replace(f"{{{name}}}", warehouse.database(name))
    return sql
