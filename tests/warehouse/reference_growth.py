"""The rest of the marts in plain Python: campaigns, products, pages, periods, people, cohorts and experiments."""

from collections import Counter, defaultdict
from datetime import date, timedelta
from decimal import Decimal
from itertools import pairwise

from tests.warehouse.reference import Reference
from tests.warehouse.reference_rules import FUNNEL, MEDIUMS, depth_of
from tests.world.reading import grouped


def _totals(facts, *names):
    """Add up (key, name, amount) into a row for each key."""
    rows = defaultdict(Counter)
    for key, name, amount in facts:
        rows[key][name] += amount
    return [(*key, *(row[name] for name in names)) for key, row in rows.items()]


class GrowthReference(Reference):
    def __init__(self, deliveries):
        super().__init__(deliveries)
        costs = [m for topic, m in deliveries if topic == "ad_costs" and isinstance(m, dict)]
        self.costs = {
            (date.fromisoformat(m["date"]), m["medium"].lower(), m["account"]): Decimal(m["cost"])
            for m in sorted(costs, key=lambda m: m["received_at"])
        }
        self.first_order = {
            o.user: o for o in sorted(self.paid, key=lambda o: (o.time, o.id), reverse=True) if o.user
        }
        self.first_session = {s.client: s for s in sorted(self.sessions, key=lambda s: s.start, reverse=True)}

    def person(self, cookie):
        return ("user", self.owner[cookie]) if cookie in self.owner else ("cookie", cookie)

    def campaign_daily(self):
        facts = [
            ((day, MEDIUMS[medium], medium), "cost", cost) for (day, medium, _), cost in self.costs.items()
        ]
        facts += [((e.day, e.channel, e.medium), "touches", 1) for s in self.sessions for e, *_ in s.touches]
        for o in self.paid:
            for model, touch, amount in self.credits(o):
                facts.append(((o.day, *touch), model, amount))
                if model == "last_non_direct":
                    facts += [
                        ((o.day, *touch), "orders", 1),
                        ((o.day, *touch), "new", self.first_order.get(o.user) is o),
                    ]
        return _totals(facts, "cost", "touches", "orders", "new", "first_touch", "last_non_direct", "linear")

    def product_daily(self):
        facts = [
            ((e.day, e.sku), e.kind, 1)
            for e in self.events
            if e.sku and e.kind in ("product_view", "add_to_cart")
        ]
        for o in self.paid:
            lines = [(i["sku"], i["qty"], i["qty"] * Decimal(i["price"])) for i in o.items]
            facts += [((o.day, sku), "orders", 1) for sku in {line[0] for line in lines} or {None}]
            if rest := o.kept - sum(line[2] for line in lines):
                lines.append((None, 0, rest))
            for sku, units, amount in lines:
                facts += [((o.day, sku), "units", units), ((o.day, sku), "revenue", amount)]
        return _totals(facts, "product_view", "add_to_cart", "orders", "units", "revenue")

    def landing_pages_daily(self):
        for key, sessions in grouped(self.sessions, lambda s: (s.day, s.events[0].path, s.channel)).items():
            deeds = [Counter(e.kind for e in s.events) for s in sessions]
            bounces = sum(n["pageview"] <= 1 and not n["add_to_cart"] and not n["purchase"] for n in deeds)
            firsts = sum(self.first_session[s.client] is s for s in sessions)
            yield *key, len(sessions), bounces, firsts, sum(n["purchase"] > 0 for n in deeds)

    def period_traffic(self):
        for period, start in {
            "week": lambda day: day - timedelta(day.weekday()),
            "month": lambda day: day.replace(day=1),
        }.items():
            begun = Counter(start(s.day) for s in self.sessions)
            for first_day, events in grouped(
                [e for e in self.events if e.client], lambda e, start=start: start(e.day)
            ).items():
                cookies = {e.client for e in events}
                new = sum(start(self.first_session[cookie].day) == first_day for cookie in cookies)
                yield (
                    period,
                    first_day,
                    begun[first_day],
                    len(cookies),
                    new,
                    len({self.owner[c] for c in cookies if c in self.owner}),
                )

    def page_transitions_daily(self):
        steps = Counter()
        for s in self.sessions:
            if views := [(e.day, e.path or "(unknown)") for e in s.events if e.kind == "pageview"]:
                for (_, before), (day, after) in pairwise([(None, None), *views, (views[-1][0], None)]):
                    steps[day, before, after] += 1
        return [(*key, n) for key, n in steps.items()]

    def user_funnel_daily(self):
        best = Counter()
        for person, events in grouped(
            [e for e in self.events if e.client], lambda e: self.person(e.client)
        ).items():
            for first in filter(FUNNEL[0], events):
                reached = depth_of([e for e in events if first.time <= e.time <= first.time + timedelta(7)])
                best[first.day, person] = max(best[first.day, person], reached)
        facts = (
            ((day, step), "people", depth >= step)
            for (day, _), depth in best.items()
            for step in range(1, len(FUNNEL) + 1)
        )
        return _totals(facts, "people")

    def ltv_cohorts(self):
        def place(o):
            first = self.first_order.get(o.user, o)
            age = 12 * (o.day.year - first.day.year) + o.day.month - first.day.month
            return first.day.replace(day=1), self.path_to(first)[0][0] if o.user else "guest", age

        sizes = Counter(place(o)[:2] for o in self.first_order.values())
        for key, orders in grouped(self.paid, place).items():
            yield (
                *key,
                sizes[key[:2]],
                len({o.user for o in orders if o.user}),
                len(orders),
                sum(o.kept for o in orders),
            )

    def experiment_results(self):
        signed_in = sorted(
            (e.time, self.owner[e.client], e.login) for e in self.events if e.login and e.client
        )
        users = {login: user for _, user, login in signed_in}

        def buyer(o):
            e = self.first_purchase(o)
            return ("user", o.user) if o.user else e and self.person(e.client)

        def subject(e):
            return e.properties["experiment_id"], self.person(e.client) if e.client else (
                "user",
                users.get(e.login, e.login),
            )

        facts, orders = [], grouped(self.paid, buyer)
        for (name, person), seen in grouped(
            [e for e in self.events if e.properties and (e.client or e.login)], subject
        ).items():
            variants = {e.properties["variation_id"] for e in seen}
            key = name, min(variants) if len(variants) == 1 else "(mixed)"
            later = [o.kept for o in orders.get(person, []) if o.time >= min(e.time for e in seen)]
            facts += [(key, "people", 1), (key, "buyers", bool(later)), (key, "revenue", sum(later))]
        return _totals(facts, "people", "buyers", "revenue")
