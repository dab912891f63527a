"""What sqlfluff sees in place of the project's macros: the shortest SQL of the same kind."""


def _giving(sql):
    return lambda *arguments, **options: sql


changed = in_slice = may_be_in = within_reach = is_break = is_implausible = _giving("true")
gate_report = paid_orders = cookie_owners = first_purchases = _giving("select 1 as a")
subjects_of = days_where = _giving("select 1 as a")
erasure_hash = short_hash = literal = placeholders = spelled = _giving("'a'")
first_changed_day = last_changed_day = _giving("'a'")
converted = device_category = event_order = time_order = look_up = money = _giving("value")
as_contract_column = normalize_order_id = person_id = private_pattern = redacted = _giving("value")
current_rows = layer = meta_table = _giving("a_table")
behind_the_gate = after_sources = _giving("")
zone = _giving("'UTC'")
in_list = _giving("('a')")
setting = _giving(1)
_RELATIONS = {
    f"{kind}_relation": "a_table" for kind in ("raw", "ods", "log", "accounting", "current", "errors")
}
_TOPIC = {"topic": "a", "raw": "a", "table": "a", "key": "a", "day": "a", "is_on": True, **_RELATIONS}
declarations = _giving(
    [_TOPIC | {"source": "a", "events": {}, "time": "a"}, _TOPIC | {"source": None, "events": {}}]
)
event_sources = _giving([{"name": "a", "relation": "a_table", "types": {}}] * 2)
model = {"columns": {"a": {"name": "a"}, "b": {"name": "b"}}}
as_integer = first_of = goods_columns = products_in = read_json = _giving("value")
as_tag = channel_by = channel_constants = channel_of_host = channel_of_tags = _giving("value")
country_suffix = tag_lookups = _giving("value")
funnel_step_names = _giving("select 1 as a")
periods = _giving({"week": "toMonday", "month": "toStartOfMonth"})


def funnel_depths(parts):
    return f"select a from {parts}"


def with_exchange_rate(amounts, currency, day, named):
    return f"select a from {amounts} where a in ({named})"


def typed_messages(*arguments, caller=None, **options):
    return caller("a_table") if caller else "select 1 as a"
