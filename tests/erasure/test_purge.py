"""Which messages an erasure takes out of STG. The tests share a warehouse, and each brings its own people."""

import itertools
import json

import pytest

from clickstream.erasure.eraser import index_messages, prepare
from clickstream.erasure.person import Person, find_person
from clickstream.erasure.traces import Trace, held, search
from tests.erasure.shop import erase, hit, in_stg, order, purge, register, send, soon, texts, uid, visit


@pytest.fixture(scope="module")
def staged(make_warehouse):
    with make_warehouse(kafka=False) as warehouse:
        warehouse.ensure_staging()
        yield warehouse


@pytest.fixture
def stg(staged):
    """STG, emptied. The register keeps the people of earlier tests."""
    for table in staged.tables("stg"):
        if table.endswith("_raw"):
            staged.client.command(f"truncate table {staged.table('stg', table)}")
    return staged


def test_ids_are_found_through_the_index_beyond_it_and_once_they_are_no_placeholder(stg):
    placeholders = stg.table("ref", "placeholder_ids")
    prepare(stg)
    stg.client.command(f"insert into {placeholders} (id) values ('tester')")
    sent = [*order("I-1", "7"), *order("I-2", "tester"), *order("I-3", "8", note="for ida@example.com")]
    send(stg, sent)
    index_messages(stg)
    send(stg, hit(41, 907))
    ids = {"user:7", "user:ida@example.com", "cookie:907"}
    assert held(stg, ids | {"user:tester", "user:9"}) == ids
    assert search(stg, ids) == [Trace("stg", "hits_raw", 1, 0), Trace("stg", "orders_raw", 1, 1)]

    stg.client.command(f"alter table {placeholders} delete where id = 'tester' settings mutations_sync = 2")
    index_messages(stg)
    assert held(stg, {"user:tester"}) == {"user:tester"}


def test_a_shared_cookie_or_login_leads_to_nobody_else(stg):
    family, own = uid("f", 1), uid("f", 2)
    sons = [*visit(3, own, "shopper", order="S-2"), *order("S", "son"), *order("S-2", "son")]
    shared = [
        *visit(1, family, "mum@example.com", order="M"),
        *visit(2, family, "son@example.com", order="S"),
    ]
    others = [*visit(4, uid("f", 3), "shopper", order="X"), *order("M", "mum"), *order("X", "stranger")]
    send(stg, [*sons, *shared, *others])
    assert find_person(stg, {"user:son"}) == Person(
        {"user:son", f"cookie:{family}", f"cookie:{own}", "order:S", "order:S-2"},
        {"user:mum", "user:mum@example.com", "user:son@example.com", "user:shopper"},
    )
    erase(stg, ["son"])
    assert in_stg(stg) == texts(others)


def test_the_order_of_arrival_does_not_matter(stg):
    """A person's messages come before the erasure or in one of two later builds, in every way."""
    waves, users = [[], [], []], []
    for n, ways in enumerate(itertools.product(range(3), repeat=5), start=100):
        user, cookie = f"buyer-{n}", uid("d", n)
        purchase, browsing = visit(2 * n, cookie, order=f"O-{n}"), visit(2 * n + 1, cookie)
        parts = [purchase[:1], purchase[2:3], browsing[:1], browsing[2:3], [*purchase[1::2], *browsing[1::2]]]
        for way, part in zip(ways, parts, strict=True):
            waves[way] += part
        waves[0] += order(f"O-{n}", user)
        users.append(user)
    # Their order, or a login on a cookie not yet seen, may be what comes late.
    waves[0] += [*hit(1, 71, EventType="purchase", purchaseID=["other", "#LATE"]), *hit(2, 71)]
    waves[2] += [*order("LATE", users[0]), *visit(7, uid("d", 1), users[1])]
    waves[1] += visit(8, uid("d", 1))
    others = [*visit(9, uid("d", 2), "bystander", order="other"), *order("other", "bystander"), *hit(3, 72)]

    send(stg, [*waves[0], *others])
    erase(stg, users)
    for wave in waves[1:]:
        send(stg, wave)
        purge(stg)
    assert in_stg(stg) == texts(others)


def test_what_a_person_does_later_stays_unless_they_are_erased_for_ever(stg):
    def day(n, name, time):
        cookie = uid("9", len(name))
        return [
            *visit(n, cookie, name, order=f"R-{n}", time=time),
            *hit(n, 80 + len(name), UTCEventTime=time, EventType="purchase", purchaseID=[f"R-{n}"]),
            *order(f"R-{n}", name, created_at=time, updated_at=time),
        ]

    # A clock that runs ahead does not make a message that had arrived a later one.
    past = [*day(21, "rita", "2026-03-01 10:00:00"), *day(22, "rita", "2099-01-01 00:00:00")]
    send(stg, [*past, *day(23, "gone for good", "2026-03-01 10:00:00")])
    register(stg, ["gone for good"], forever=True)
    erase(stg, ["rita"])
    later = day(24, "rita", soon())
    changed = order("R-21", None, status="refunded", updated_at=soon())
    send(stg, [*later, *past, *changed, *day(25, "rita", "2026-03-02 10:00:00")])
    send(stg, day(26, "gone for good", soon()))
    purge(stg)
    assert in_stg(stg) == texts(later)


def test_a_mention_is_blanked_in_every_spelling_and_nothing_else_changes(stg):
    eve, cookie, number = "eve+x@staff.example", uid("7", 1), "17712345678901234999"
    spellings = {
        f"packed by {eve}.": "packed by [erased].",
        f"<{eve.upper()}>, not st{eve} or {eve}.org": f"<[erased]>, not st{eve} or {eve}.org",
        f"line\n{eve}": "line\n[erased]",
        "/?q=%20eve%2Bx%40staff.example": "/?q=%20[erased]",
        "/?next=%253Deve%252Bx%2540staff.example": "/?next=%253D[erased]",
        f"id={cookie}&n=%20{number}&m=1{number}": f"id=[erased]&n=%200&m=1{number}",
    }

    def noted(notes):
        toms = [m for n, note in enumerate(notes) for m in order(f"T-{n}", "tom" if n else None, note=note)]
        return [*toms, *hit(31, 5, URL=notes[0]), ("hits", f"broken {notes[0]}")]

    escaped = json.dumps(order("T-9", "tom", note=f"<{eve}>")[0][1])
    sent = [*noted([*spellings]), ("orders", escaped.replace("<", r"\u003c").replace("+", r"\u002B"))]
    kept = [*noted([*spellings.values()]), ("orders", escaped.replace(f"<{eve}", r"\u003c[erased]"))]
    send(stg, [*sent, *order("E-1", None, email=eve)])
    origin = f"select delivery_id, ingest_ts, line from {stg.table('stg', 'hits_raw')} order by delivery_id"
    before = stg.rows(origin)

    erase(stg, [eve], [cookie, number])
    assert (in_stg(stg), stg.rows(origin)) == (texts(kept), before)
    send(stg, sent)
    purge(stg)
    assert in_stg(stg) == texts(kept * 2)
