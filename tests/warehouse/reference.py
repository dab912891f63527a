"""The marts in plain Python, written from their description and sharing nothing with the SQL.

Tables come back as lists of tuples.
"""

from collections import Counter, defaultdict
from datetime import timedelta
from decimal import Decimal

from tests.warehouse.reference_rules import FUNNEL, events_of, identities_of, orders_of, sessions_of
from tests.world.reading import grouped

CATEGORIES = {"KIT-101": "kitchen"}


class Reference:
    def __init__(self, deliveries):
        self.delivered = list(events_of(deliveries))
        self.events = [e for e in self.delivered if not e.cancelled and not e.is_bot]
        self.sessions = sessions_of(self.events)
        self.orders = list(orders_of(deliveries))
        self.paid = [o for o in self.orders if o.status == "paid" and not o.is_test]
        self.purchases = grouped(
            sorted((e for e in self.events if e.order_id), key=lambda e: (e.time, e.source, e.id)),
            lambda e: e.order_id,
        )
        self.links, self.owner = identities_of(self.events, self.orders)
        self.session_of = {id(e): s for s in self.sessions for e in s.events}

    def first_purchase(self, order):
        return next((e for e in self.purchases.get(order.id, []) if e.client), None)

    def events_enriched_v(self):
        for e in self.events:
            session = self.session_of.get(id(e))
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

    def touch(self):
        for s in self.sessions:
            for number, (e, *_) in enumerate(s.touches, 1):
                yield s.client, s.day, number, e.time, e.channel

    def excluded_traffic_daily(self):
        robots = Counter((e.day, e.source) for e in self.delivered if e.is_bot)
        return [(*key, "bot", events) for key, events in robots.items()]

    def identity_map(self):
        return [(client, user, self.owner[client] == user) for client, user in self.links]

    def daily_traffic(self):
        for day, events in grouped(self.events, lambda e: e.day).items():
            users = {self.owner[c] for c in _clients(events) if c in self.owner}
            sessions = sum(s.day == day for s in self.sessions)
            yield day, len(events), _count(events, "pageview"), sessions, len(_clients(events)), len(users)

    def traffic_segments_daily(self):
        for key, events in grouped(
            self.events, lambda e: (e.day, e.country, e.device, e.browser, e.medium)
        ).items():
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
            rows[s.day, s.events[0].medium][0] += 1
            for events in s.touches:
                row = rows[s.day, events[0].medium]
                row[1] += _count(events, "add_to_cart")
                row[2] += sum(e.declared for e in events)
        for o in self.paid:
            e = self.first_purchase(o)
            arrivals = (
                [touch[0] for touch in self.session_of[id(e)].touches if touch[0].time <= e.time] if e else []
            )
            rows[o.day, e and arrivals[-1].medium][3] += o.kept
        return [(*key, *row) for key, row in rows.items()]

    def path_to(self, o):
        """The channel and the medium of each touch that led to an order."""
        e = self.first_purchase(o)
        cookies = {c for c, user in self.owner.items() if user == o.user} | ({e.client} if e else set())
        end = max(o.time, e.time) if e else o.time
        touches = [
            (e.time, s.client, number, (e.channel, e.medium))
            for s in self.sessions
            for number, (e, *_) in enumerate(s.touches)
            if s.client in cookies and e.time <= end and s.end >= o.time - timedelta(30)
        ]
        return [touch[-1] for touch in sorted(touches)] or [("unattributed", None)]

    def credits(self, o):
        """Each model's parts of an order's revenue."""
        path = self.path_to(o)
        share = Decimal(int(o.kept * 100) // len(path)) / 100
        yield "first_touch", path[0], o.kept
        yield "last_non_direct", ([touch for touch in path if touch[0] != "direct"] or path)[-1], o.kept
        yield from (("linear", touch, share) for touch in path)
        yield "linear", path[-1], o.kept - share * len(path)

    def attribution_daily(self):
        credit = defaultdict(Decimal)
        for o in self.paid:
            for model, (channel, _), amount in self.credits(o):
                credit[o.day, model, channel] += amount
        return [(*key, amount) for key, amount in credit.items()]

    def revenue_daily(self):
        lines = []
        for o in self.paid:
            goods = [
                (CATEGORIES.get(i["sku"], "unknown"), i["qty"], i["qty"] * Decimal(i["price"]))
                for i in o.items
            ]
            goods = goods or [("unknown", 0, o.goods)]
            rest = o.kept - sum(amount for _, _, amount in goods)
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
                "amount_delta": o and sent and sent[0].declared not in (o.goods, o.total),
                "match": True,
            }
            yield key, next(name for name, fits in classes.items() if fits)

    def rfm_user_metrics(self):
        today = max(row.day for row in self.events + self.orders)
        buyers = {
            user: ((today - max(o.day for o in orders)).days, len(orders), sum(o.kept for o in orders))
            for user, orders in grouped(self.paid, lambda o: o.user).items()
            if user
        }
        for user, measures in buyers.items():
            below = [sum(other[n] < value for other in buyers.values()) for n, value in enumerate(measures)]
            r, f, m = (min(5 * count // max(len(buyers) - 1, 1), 4) for count in below)
            yield user, *measures, f"R{5 - r}F{1 + f}M{1 + m}"

    def day_status(self):
        newest = max(e.day for e in self.delivered if not e.cancelled)
        for day, keys in grouped(self.delivered, lambda e: e.day).items():
            if current := [e for e in keys if not e.cancelled]:
                deliveries = sum(e.deliveries for e in keys)
                lag = max(
                    max(int((e.first_received - e.time.replace(microsecond=0)).total_seconds()), 0)
                    for e in current
                )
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
