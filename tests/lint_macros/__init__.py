"""What sqlfluff sees in place of the project's macros: the shortest SQL of the same kind."""


def _giving(sql):
    return lambda *arguments, **options: sql


changed = may_be_in = is_break = is_implausible = is_orphan = is_too_many = _giving("true")
typed_messages = rejected_deliveries = paid_orders = cookie_owners = first_purchases = _giving(
    "select 1 as a"
)
subjects_of = fates_of_deliveries = _giving("select 1 as a")
channel = declared_money = device_category = funnel_bits = funnel_depth = look_up = money = _giving("value")
kafka_message = normalize_order_id = url_path = _giving("value")
deliveries_of = meta_table = _giving("a_table")
behind_the_gate = _giving("")
zone = _giving("'UTC'")
in_list = _giving("('a')")
setting = _giving(1)
ods_tables = _giving({"hit": "hits_raw", "order": "orders_raw"})
