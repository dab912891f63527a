"""The same four questions over all of history, put to the baseline's views and to our marts."""

#: name -> (baseline, ours). Each returns a small answer, so that the transfer is not what is timed.
QUERIES = {
    "traffic": (
        "select event_date, count(), uniqExact(click_id), uniqExact(user_domain_id) from {base}.enriched_v"
        " group by event_date",
        "select event_date, events, sessions, visitors from {dm}.daily_traffic",
    ),
    "pages": (
        "select event_date, page_url_path, count() as views, uniqExact(user_domain_id) from {base}.enriched_v"
        " where event_type = 'pageview' group by all order by views desc limit 100",
        "select event_date, url_path, pageviews, visitors from {dm}.top_pages_daily"
        " order by pageviews desc limit 100",
    ),
    "UTM": (
        "select utm_source, utm_medium, utm_campaign, uniqExact(click_id), countIf(event_type = 'purchase'),"
        " sum(purchase_revenue) from {base}.enriched_v group by all",
        "select utm_source, utm_medium, utm_campaign, sum(sessions), sum(purchases), sum(declared_revenue)"
        " from {dm}.utm_effectiveness group by all",
    ),
    "sessions": (
        "select day, count(), avg(events), avg(seconds) from (select min(event_date) as day, count() as events,"
        " age('second', min(event_time), max(event_time)) as seconds from {base}.enriched_v"
        " group by user_domain_id, click_id) group by day",
        "select session_date, count(), avg(events), avg(duration_seconds) from {dm}.user_sessions_v"
        " group by session_date",
    ),
}

_ONE_DAY = "select {path}, {device}, count(), uniqExact({client}) from {table} where event_date = '{{day}}' group by all"
THROUGH_THE_CONTRACT = _ONE_DAY.format(
    path="url_path", device="device_category", client="client_id", table="{dds}.event_v"
)
BENEATH_THE_CONTRACT = _ONE_DAY.format(
    path="url_path", device="device_category", client="client_id", table="{dds}.classified_event"
)
