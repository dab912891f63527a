"""Pages, channels, touches, robots, logins and private values, through every tracker. Two builds serve all cases."""

import itertools
import subprocess
import sys
from collections import Counter

import pytest
from crawleruseragents import CRAWLER_USER_AGENTS_DATA
from ua_parser import parse_os, parse_user_agent

from tests.conftest import ROOT
from tests.warehouse import agents
from tests.warehouse.shop import Shop, hit, order
from tests.warehouse.tellers import SOURCES, WITH_AGENT, WITH_LOGIN, client_id, tell
from tests.warehouse.trackers import contexts, described
from tests.warehouse.traffic_cases import (
    AD,
    CHANNELS,
    GOOGLE,
    HOSTILE,
    HOSTS,
    PATHS,
    PRIVATE,
    SITE,
    TAGS,
    VISITS,
)

ROBOTS = [agent for crawler in CRAWLER_USER_AGENTS_DATA for agent in crawler["instances"]]
KNOWN_ROBOTS = [
    "Mozilla/5.0 (compatible; Googlebot/2.1)",
    "HeadlessChrome/120",
    agents.WINDOWS.replace("Chrome", "HeadlessChrome"),
    "python-requests/2.32.3",
    "Mozilla/5.0+(compatible; UptimeRobot/2.0)",
]
DEVICES = {
    agents.WINDOWS: "desktop",
    agents.android("CUBOT X30"): "mobile",
    agents.IPAD: "tablet",
    agents.TABLET: "tablet",
    agents.TV: "tv",
}


class Story:
    """Messages, told by visitors that have names."""

    def __init__(self):
        self.messages, self.cookies, self.numbers = [], {}, itertools.count(1000)

    def add(self, source, visitor, time="10:00:00", day="2026-03-02", **fields):
        cookie = visitor and self.cookies.setdefault(visitor, len(self.cookies) + 100)
        self.messages += tell(source, next(self.numbers), f"{day} {time}", cookie, **fields)

    def buy(self, source, visitor, time, total, user=None, **fields):
        order_id = f"{source} {visitor} {time}"
        self.add(source, visitor, time, event="purchase", order_id=order_id, amount=total, **fields)
        self.messages += order(order_id, f"{fields.get('day', '2026-03-02')} {time}", total, user)

    def rows(self, source, visitor, columns, table="{dds}.event_v", by="event_time"):
        cookie = client_id(source, self.cookies[visitor])
        return self.shop.rows(f"select {columns} from {table} where client_id = '{cookie}' order by {by}")

    def each(self, source, kind, columns, table="{dds}.event_v"):
        """One row for each visitor named (kind, case), by case."""
        found = self.shop.rows(f"select client_id, {columns} from {table} where source = '{source}'")
        by_cookie = {cookie: tuple(row) for cookie, *row in found}
        named = [(name[1], client_id(source, n)) for name, n in self.cookies.items() if name[0] == kind]
        return {case: by_cookie[cookie] for case, cookie in named if cookie in by_cookie}


def tell_pages(story, source):
    for page, referer, _ in CHANNELS:
        url = page if page.startswith("https") else f"{SITE}/{page}"
        story.add(source, ("channel", (page, referer)), url=url, referer=referer)
    for url in PATHS:
        story.add(source, ("path", url), url=url)
    for host in HOSTS:
        story.add(source, ("host", host), url=f"https://u:p@WWW.{host.encode('idna').decode()}:8080/")
    for query in TAGS:
        story.add(source, ("tags", query), url=f"{SITE}/{query}")
    for url in PRIVATE:
        story.add(source, "careless", url=url, referer=url, ip="203.0.113.77", properties={"from": url})
    story.add(source, "careless", ip="2001:db8:1:2:3:4:5:77")
    for n, text in enumerate(HOSTILE):
        story.add(
            source,
            ("hostile", n),
            url=text,
            referer=text,
            user_agent=f"Mozilla/5.0 ({text[8:]}".replace("@", ""),
        )


def tell_visits(story, source):
    for n, (pages, _) in enumerate(VISITS):
        for minute, (query, referer) in enumerate(pages):
            story.add(source, ("visit", n), f"10:0{minute}:00", url=f"{SITE}/{query}", referer=referer)
    story.add(source, "mid-session")
    story.add(source, "mid-session", "10:10:00", url=f"{SITE}/{AD}&utm_campaign=midway")
    story.buy(source, "mid-session", "10:15:00", 10)
    story.add(source, "paypal", url=f"{SITE}/?ttclid=1")
    story.buy(source, "paypal", "10:40:00", 200, referer="https://www.paypal.com/")
    story.add(source, "one second", url=f"{SITE}/b", referer=f"{SITE}/a")
    story.add(source, "one second", url=f"{SITE}/a", referer=GOOGLE)
    for minute, event in enumerate(["pageview", "product_view", "add_to_cart", "purchase"]):
        story.add(source, "funnel", f"10:0{minute}:00", event=event, url=f"{SITE}/p/1", sku="A")
    story.add(source, "office", ip="198.51.100.200")
    story.add(source, "next door", ip="198.51.100.2")
    story.add(source, "staging", url="https://staging.shop.example/")
    story.add(source, "staff")


def tell_logins(story, source):
    day = {"day": "2026-03-03"}
    story.add(source, "phone", "08:00:00", url=f"{SITE}/?utm_medium=email", login=f"{source}-501", **day)
    story.buy(source, "desktop", "12:00:00", 3000, f"Ann@{source}.example", login=f"{source}-501", **day)
    story.add(source, "desktop", "13:00:00", login="a later login", **day)
    story.buy(source, "gift one", "12:00:00", 0, "bob", login=f"{source}-502", **day)
    story.buy(source, "gift two", "12:00:00", 0, "cy", login=f"{source}-502", **day)
    story.add(source, "giver", login="an earlier login", **day)
    story.add(source, "giver", "11:00:00", login=f"{source}-502", **day)
    story.add(source, "nobody", login="Undefined", **day)
    story.add(source, None, day="2026-03-04", event="shipped", url=None, user_agent="python-requests/2.32.3")


def tell_what_only_some_can(story):
    for page, sent in [("last", "02"), ("first", "01")]:
        clock = {"originalTimestamp": f"2026-03-02T10:00:{sent}Z"}
        story.add(
            "segment", "sequence", url=f"{SITE}/{page}", referer=GOOGLE if page == "last" else SITE, **clock
        )
    flag = contexts(described("com.iab.snowplow/spiders_and_robots", {"spiderOrRobot": True}))
    story.add("snowplow", "flagged", derived_contexts=flag)
    story.add("segment", "checkout", event="Checkout Started", order_id="not yet", amount=5)


@pytest.fixture(scope="module")
def story(make_warehouse):
    story = Story()
    for source in SOURCES:
        tell_pages(story, source)
        tell_visits(story, source)
    for source in WITH_LOGIN:
        tell_logins(story, source)
    tell_what_only_some_can(story)
    for source in WITH_AGENT:
        for agent in [*KNOWN_ROBOTS, *agents.PEOPLE, *DEVICES]:
            story.add(source, ("agent", agent), user_agent=agent)
    for agent in ROBOTS:
        story.add(WITH_AGENT[-1], ("robot", agent), user_agent=agent)
    story.messages += hit(1, "2026-03-02 10:00:00", 1, HasGCLID=1, Referer="https://yandex.ru/")
    story.messages += hit(2, "2026-03-02 10:00:00", 2, LastTrafficSource="ad", Referer="https://yandex.ru/")
    story.messages += hit(3, "2026-03-02 10:00:00", 3, "/?gclid=a", UTMSource="Google", UTMMedium="organic")
    with make_warehouse(timezone="UTC", kafka=False) as warehouse:
        story.shop = Shop(warehouse)
        story.shop.send(story.messages)
        story.shop.build().green()
        yield story


@pytest.mark.parametrize("source", SOURCES)
def test_the_channel_of_a_visit(story, source):
    found = story.each(source, "channel", "channel", "{dds}.session")
    assert found == {(page, referer): (channel,) for page, referer, channel in CHANNELS}


def test_a_sources_own_fields_mark_an_ad(story):
    found = story.shop.rows("select channel from {dds}.session where client_id in ('1', '2', '3')")
    assert found == [("paid_search",)] * 3


@pytest.mark.parametrize("source", SOURCES)
def test_paths_sites_and_tags_have_one_spelling(story, source):
    assert story.each(source, "path", "url_path") == {url: (path,) for url, path in PATHS.items()}
    assert story.each(source, "host", "site") == {host: (host,) for host in HOSTS}
    assert story.each(source, "tags", "utm_source, utm_medium, utm_campaign, utm_term") == TAGS
    assert len(story.each(source, "hostile", "event_id", "{dds}.classified_event")) == len(HOSTILE)


@pytest.mark.parametrize("source", SOURCES)
def test_each_arrival_is_a_touch_and_a_reload_is_not(story, source):
    for n, (_, channels) in enumerate(VISITS):
        touches = story.rows(source, ("visit", n), "channel, session_id", "{dds}.touch", "touch_number")
        assert [channel for channel, _ in touches] == channels, n
        assert len({session for _, session in touches}) == 1


def test_attribution_and_campaigns_read_touches(story):
    n = len(SOURCES)
    assert story.shop.rows(
        "select model, channel, revenue from {dm}.attribution_daily"
        " where order_date = '2026-03-02' and model != 'linear' order by all"
    ) == [
        ("first_touch", "direct", str(10 * n)),
        ("first_touch", "paid_social", str(200 * n)),
        ("last_non_direct", "paid_search", str(10 * n)),
        ("last_non_direct", "paid_social", str(200 * n)),
    ]
    assert story.shop.rows(
        "select sessions, touches, purchases, paid_revenue from {dm}.utm_effectiveness where utm_campaign = 'midway'"
    ) == [("0", str(n), str(n), str(10 * n))]


@pytest.mark.parametrize("source", SOURCES)
def test_events_of_one_second_take_their_true_order_and_the_funnel_needs_no_paths(story, source):
    session = {"table": "{dds}.session", "by": "session_start"}
    found = story.rows(source, "one second", "entry_page, exit_page, channel", **session)
    assert found == [("/a", "/b", "organic_search")]
    assert story.rows(source, "funnel", "funnel_depth", **session) == [("4",)]


def test_a_sources_sequence_and_flag_count_and_a_checkout_is_no_purchase(story):
    assert story.rows("segment", "sequence", "entry_page", "{dds}.session", "1") == [("/first",)]
    assert story.rows("snowplow", "flagged", "excluded_as", "{dds}.excluded_event_v") == [("bot",)]
    assert story.rows("segment", "checkout", "event_type, purchase_id") == [("Checkout Started", "[]")]


@pytest.mark.parametrize("source", WITH_AGENT)
def test_robots_are_excluded_and_people_are_not(story, source):
    excluded = story.each(source, "agent", "excluded_as", "{dds}.excluded_event_v")
    assert excluded == dict.fromkeys(KNOWN_ROBOTS, ("bot",))
    assert story.each(source, "agent", "events", "{dds}.session").keys() == {*agents.PEOPLE, *DEVICES}


def test_nearly_all_known_crawlers_are_caught_and_counted(story):
    caught = story.each(WITH_AGENT[-1], "robot", "excluded_as", "{dds}.excluded_event_v")
    assert len(caught) >= 0.95 * len(set(ROBOTS))
    total = story.shop.value("select count() from {dds}.source_event_v")
    assert total == story.shop.value(
        "select (select sum(events) from {dm}.excluded_traffic_daily) + (select sum(events) from {dm}.daily_traffic)"
    )


def test_the_seed_of_user_agents_is_the_installed_librarys():
    written = subprocess.check_output([sys.executable, ROOT / "scripts/user_agent_rules.py"], text=True)
    assert written == (ROOT / "seeds/generated/user_agent_rules.csv").read_text()


def test_browser_and_system_are_what_ua_parser_says(story):
    source = WITH_AGENT[-1]
    found = story.each(source, "agent", "browser, operating_system_root", "{dds}.classified_event")
    parsed = {agent: (parse_user_agent(agent), parse_os(agent)) for agent in found}
    assert found == {agent: tuple(part and part.family for part in parts) for agent, parts in parsed.items()}
    details = story.each(source, "agent", "browser_major_version, operating_system, device_category")
    assert details[agents.IPAD][:2] == ("17", "iOS 17")
    assert {agent: details[agent][2] for agent in DEVICES} == DEVICES


@pytest.mark.parametrize("source", WITH_LOGIN)
def test_logins_join_a_persons_devices(story, source):
    owners = {
        "phone": f"ann@{source}.example",
        "desktop": f"ann@{source}.example",
        "giver": f"{source}-502",
        "nobody": None,
    }
    for visitor, user in owners.items():
        assert set(story.rows(source, visitor, "user_id", "{dm}.events_enriched_v")) == {(user,)}, visitor
    assert story.shop.value(
        "select revenue from {dm}.attribution_daily where model = 'first_touch' and channel = 'email'"
    ) == str(3000 * len(WITH_LOGIN))
    assert story.shop.rows(
        "select events, sessions, visitors from {dm}.daily_traffic where event_date = '2026-03-04'"
    ) == [(str(len(WITH_LOGIN)), "0", "0")]


def test_no_mart_shows_a_private_value(story):
    def showing(table):
        secrets = "s3cret|ann(@|%40|%2540)mail|113[.]77|5:77"
        return story.shop.value(f"select countIf(match(toString(tuple(*)), '{secrets}')) from {table}") != "0"

    assert showing("{dds}.event_v")
    assert [table for table in story.shop.tables("database = '{dm}'") if showing(table)] == []
    networks = story.rows("metrica", "careless", "ip_address", "{dm}.events_enriched_v")
    assert set(networks) == {("203.0.113.0",), ("2001:db8:1::",)}


def test_a_line_in_a_seed_corrects_all_history(story):
    """It changes the warehouse, so it comes last."""
    staff = [("client_id", client_id(source, story.cookies["staff"]), "staff") for source in SOURCES]
    lines = [("ip_address", "198.51.100.128/25", "office"), ("site", "STAGING.%", "staging"), *staff]
    story.shop.run("insert into {ref}.traffic_exclusions values " + ", ".join(map(str, lines)))
    story.shop.run("insert into {ref}.channel_rules values ('referer', 'myshop.example', 'partner')")
    story.shop.dbt("run", "--select", "dds_classified_event+").green()

    found = story.shop.rows("select excluded_as, source from {dm}.excluded_traffic_daily where events = 1")
    expected = set(itertools.product(["office", "staging", "staff"], SOURCES)) - {("office", "ga4")}
    assert Counter(found) == Counter(expected)
    assert story.shop.value("select count() from {dds}.touch where channel = 'partner'") == str(len(SOURCES))
