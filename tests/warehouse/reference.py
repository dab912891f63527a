"""The warehouse's rules in plain Python, written from their description and sharing nothing with the SQL.

It takes the deliveries in order of arrival, as the scenario makes them: every one has `received_at`, times are
`YYYY-MM-DD hh:mm:ss` in UTC, and a broken one has a time that is no time. Tables come back as lists of tuples.
"""

from collections import Counter, defaultdict
from datetime import datetime, timedelta
from decimal import Decimal
from types import SimpleNamespace

OFFSET = timedelta(hours=4)  # Europe/Samara
TIMEOUT = timedelta(minutes=30)
CHANNELS = {"cpc": "paid_search", "email": "email", None: "direct"}
DEVICES = {1: "desktop", 2: "mobile", "Computer": "desktop", "Mobile": "mobile", 7: "7", None: None}
CATEGORIES = {"KIT-101": "kitchen"}
FUNNEL = [
    ("pageview", ""),
    ("pageview", "/product/"),
    ("add_to_cart", ""),
    ("pageview", "/checkout"),
    ("purchase", ""),
]
#: topic -> key, time, and the version of a message
RULES = {
    "browser_events": ("event_id", "event_timestamp", lambda m: m.get("version", 1)),
    "location_events": ("event_id", None, lambda m: 1),
    "device_events": ("click_id", None, lambda m: 1),
    "geo_events": ("click_id", None, lambda m: 1),
    "hits": ("WatchID", "UTCEventTime", lambda m: (m.get("HitVersion", 1), -m.get("Sign", 1))),
    "orders": ("order_id", "created_at", lambda m: m["updated_at"]),
}


def local(text):
    return datetime.fromisoformat(text) + OFFSET


def grouped(rows, key):
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups


def accepted(deliveries, topic):
    """Each key's deliveries, the winner last. The sort is stable, so arrival breaks the last tie."""
    key, time, version = RULES[topic]
    good = [m for name, m in deliveries if name == topic and isinstance(m, dict) and m.get(time) != "broken"]
    return grouped(sorted(good, key=lambda m: (version(m), m["received_at"])), lambda m: m[key])


def events_of(deliveries):
    latest = {topic: {key: sent[-1] for key, sent in accepted(deliveries, topic).items()} for topic in RULES}
    events = []
    for key, sent in accepted(deliveries, "browser_events").items():
        m, place = sent[-1], latest["location_events"].get(key, {})
        device, geo = (latest[topic].get(m["click_id"], {}) for topic in ("device_events", "geo_events"))
        events.append(_event(
            "tracker", key, device.get("user_domain_id"), m["event_timestamp"], m["event_type"], place.get("page_url_path"),
            place.get("utm_medium"), device.get("device_type"), geo.get("geo_country"), m.get("purchase_id"),
            m.get("purchase_revenue"), sent,
        ))  # fmt: skip
    for key, sent in accepted(deliveries, "hits").items():
        m = sent[-1]
        event = _event(
            "metrica", str(key), str(m["ClientID"]), m["UTCEventTime"], m["EventType"], m["URL"].removeprefix("https://s.example"),
            m.get("UTMMedium"), m.get("DeviceCategory"), m.get("RegionCountry"), m.get("purchaseID"), m.get("purchaseRevenue"), sent,
        )  # fmt: skip
        event.cancelled = m.get("Sign") == -1
        events.append(event)
    return events


def _event(source, key, client, time, kind, path, medium, device, country, order_id, amount, sent):
    return SimpleNamespace(
        source=source, id=key, client=client, time=local(time), day=local(time).date(), kind=kind, path=path,
        medium=medium, device=DEVICES[device], country=country, order_id=order_id, declared=Decimal(amount or 0),
        deliveries=len(sent), first_received=min(local(m["received_at"]) for m in sent), cancelled=False,
    )  # fmt: skip


def sessions_of(events):
    runs = []
    for _, own in grouped([e for e in events if e.client], lambda e: e.client).items():
        own.sort(key=lambda e: (e.time, e.id))
        for before, event in zip([None, *own], own, strict=False):
            if before is None or event.time - before.time > TIMEOUT:
                runs.append([])
            runs[-1].append(event)
    return [
        SimpleNamespace(
            events=run, client=run[0].client, day=run[0].day, start=run[0].time, end=run[-1].time,
            channel=CHANNELS[run[0].medium], depth=_depth(run),
        )
        for run in runs
    ]  # fmt: skip


def _depth(events):
    depth = 0
    for _, together in sorted(grouped(events, lambda e: e.time).items()):
        while depth < len(FUNNEL) and any(
            e.kind == FUNNEL[depth][0] and (e.path or "").startswith(FUNNEL[depth][1]) for e in together
        ):
            depth += 1
    return depth


def orders_of(deliveries):
    winners = [sent[-1] for sent in accepted(deliveries, "orders").values()]
    return [
        SimpleNamespace(
            id=m["order_id"], user=m["user_id"], status=m["status"], time=local(m["created_at"]),
            day=local(m["created_at"]).date(), total=Decimal(m["total"]), goods=Decimal(m["items_total"]), items=m["items"],
        )
        for m in winners
    ]  # fmt: skip


class Reference:
    def __init__(self, deliveries):
        self.delivered = events_of(deliveries)
        self.events = [e for e in self.delivered if not e.cancelled]
        self.sessions = sessions_of(self.events)
        self.orders = orders_of(deliveries)
        self.paid = [o for o in self.orders if o.status == "paid"]
        self.purchases = grouped(
            sorted((e for e in self.events if e.order_id), key=lambda e: (e.time, e.source, e.id)),
            lambda e: e.order_id,
        )
        links = sorted(
            (e.time, o.user, e.client)
            for o in self.orders
            if o.user
            for e in self.purchases.get(o.id, [])
            if e.client
        )
        self.links = {(client, user) for _, user, client in links}
        self.owner = {client: user for _, user, client in links}
        self.session_of = {(e.source, e.id): s for s in self.sessions for e in s.events}

    def first_purchase(self, order):
        return next((e for e in self.purchases.get(order.id, []) if e.client), None)

    def events_enriched_v(self):
        for e in self.events:
            session = self.session_of.get((e.source, e.id))
            yield (
                e.id,
                e.client,
                e.time,
                e.day,
                e.kind,
                e.path,
                session and session.channel,
                self.owner.get(e.client),
            )

    def user_sessions_v(self):
        for s in self.sessions:
            first, last = s.events[0], s.events[-1]
            yield (
                s.client,
                s.day,
                s.start,
                s.end,
                len(s.events),
                first.path,
                last.path,
                self.owner.get(s.client),
            )

    def identity_map(self):
        return [(client, user, self.owner[client] == user) for client, user in self.links]

    def daily_traffic(self):
        for day, events in grouped(self.events, lambda e: e.day).items():
            users = {self.owner[c] for c in _clients(events) if c in self.owner}
            sessions = sum(s.day == day for s in self.sessions)
            yield day, len(events), _count(events, "pageview"), sessions, len(_clients(events)), len(users)

    def traffic_segments_daily(self):
        for key, events in grouped(self.events, lambda e: (e.day, e.country, e.device, e.medium)).items():
            yield *key, len(events), len(_clients(events))

    def top_pages_daily(self):
        views = [e for e in self.events if e.kind == "pageview"]
        return [
            (*key, len(e), len(_clients(e))) for key, e in grouped(views, lambda e: (e.day, e.path)).items()
        ]

    def user_daily_metrics(self):
        for (day, client), events in grouped(self.events, lambda e: (e.day, e.client)).items():
            if client:
                sessions = sum((s.day, s.client) == (day, client) for s in self.sessions)
                yield day, client, sessions, len(events), sum(e.declared for e in events)

    def funnel_daily(self):
        for key, sessions in grouped(self.sessions, lambda s: (s.day, s.channel, s.events[0].device)).items():
            for step in range(1, len(FUNNEL) + 1):
                yield *key, step, sum(s.depth >= step for s in sessions)

    def retention_cohorts(self):
        days = [
            {e.day for e in own} for client, own in grouped(self.events, lambda e: e.client).items() if client
        ]
        active = Counter((min(own), (day - min(own)).days) for own in days for day in own)
        return [(cohort, age, n, active[cohort, 0]) for (cohort, age), n in active.items()]

    def utm_effectiveness(self):
        rows = defaultdict(lambda: [0, 0, 0, 0])
        for s in self.sessions:
            row = rows[s.day, s.events[0].medium]
            row[0] += 1
            row[1] += _count(s.events, "add_to_cart")
            row[2] += sum(e.declared for e in s.events)
        for o in self.paid:
            e = self.first_purchase(o)
            rows[o.day, e and self.session_of[e.source, e.id].events[0].medium][3] += o.total
        return [(*key, *row) for key, row in rows.items()]

    def attribution_daily(self):
        credit = defaultdict(Decimal)
        for o in self.paid:
            e = self.first_purchase(o)
            cookies = {c for c, user in self.owner.items() if user == o.user} | ({e.client} if e else set())
            end = max(o.time, e.time) if e else o.time
            touches = [
                s
                for s in self.sessions
                if s.client in cookies and s.start <= end and s.end >= o.time - timedelta(30)
            ]
            path = [s.channel for s in sorted(touches, key=lambda s: (s.start, s.client))] or ["unattributed"]
            credit[o.day, "first_touch", path[0]] += o.total
            credit[o.day, "last_non_direct", ([c for c in path if c != "direct"] or ["direct"])[-1]] += (
                o.total
            )
            share = Decimal(int(o.total * 100) // len(path)) / 100
            for channel in path:
                credit[o.day, "linear", channel] += share
            credit[o.day, "linear", path[-1]] += o.total - share * len(path)
        return [(*key, amount) for key, amount in credit.items()]

    def revenue_daily(self):
        lines = []
        for o in self.paid:
            goods = [
                (CATEGORIES.get(i["sku"], "unknown"), i["qty"], i["qty"] * Decimal(i["price"]))
                for i in o.items
            ]
            goods = goods or [("unknown", 0, o.goods)]
            rest = o.total - sum(amount for _, _, amount in goods)
            lines += [(o.day, *line, o.id) for line in goods + ([("adjustments", 0, rest)] if rest else [])]
        for key, own in grouped(lines, lambda line: line[:2]).items():
            yield (
                *key,
                len({line[4] for line in own}),
                sum(line[2] for line in own),
                sum(line[3] for line in own),
            )

    def purchase_vs_orders(self):
        orders, tracked_days = {o.id: o for o in self.orders}, {e.day for e in self.events}
        for key in orders.keys() | self.purchases.keys():
            o, sent = orders.get(key), self.purchases.get(key, [])
            classes = {
                "awaiting_order": o is None,
                "cancelled": o and o.status in ("cancelled", "refunded"),
                "outside_tracking": o and not sent and o.day not in tracked_days,
                "lost_event": not sent,
                "duplicate_event": len(sent) > 1,
                "amount_delta": o and sent and sent[0].declared != o.goods,
                "match": True,
            }
            yield key, next(name for name, fits in classes.items() if fits)

    def rfm_user_metrics(self):
        today = max(row.day for row in self.events + self.orders)
        for user, orders in grouped(self.paid, lambda o: o.user).items():
            if user:
                recency, amount = (today - max(o.day for o in orders)).days, sum(o.total for o in orders)
                r = 1 + sum(recency <= bound for bound in (7, 14, 30, 90))
                f = 1 + sum(len(orders) >= bound for bound in (10, 5, 3, 2))
                m = 1 + sum(amount >= bound for bound in (50000, 20000, 5000, 1000))
                yield user, recency, len(orders), amount, f"R{r}F{f}M{m}"

    def day_status(self):
        newest = max(e.day for e in self.events)
        for day, keys in grouped(self.delivered, lambda e: e.day).items():
            if current := [e for e in keys if not e.cancelled]:
                deliveries = sum(e.deliveries for e in keys)
                lag = max(max(int((e.first_received - e.time).total_seconds()), 0) for e in current)
                status = "provisional" if (newest - day).days < 7 else "settled"
                yield (
                    day,
                    status,
                    deliveries,
                    deliveries - len(keys),
                    sum(e.first_received.date() > day for e in current),
                    lag,
                )


def _clients(events):
    return {e.client for e in events if e.client}


def _count(events, kind):
    return sum(e.kind == kind for e in events)
