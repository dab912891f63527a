"""Searches every table for a person's ids in plain text, and clears them out of derived tables.

It takes from the purge only the messages' declared ids. Its search of every text shares nothing with the
purge's hashes and patterns, and so serves to verify it.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from clickstream.core.project import package_dir
from clickstream.core.sources import declarations, raw_tables
from clickstream.engine.sql import identifier, literal
from clickstream.erasure.person import of_kind
from clickstream.erasure.session import Session, open_session
from clickstream.warehouse.connection import DATABASES, Warehouse

#: A build makes these anew from STG, but not under a closed gate, and never a snapshot's rows.
DERIVED = ("dds", "dm", "history")

#: A column holds ids of a kind if its name ends in one of these, or is a field that a source declares.
_ENDINGS = {"user": "user_id|login_id", "cookie": "client_id|cookie", "order": "order_id|purchase_id"}
#: Ids that mean the same person wherever they stand, and what may stand before and after one.
_UNMISTAKABLE = {
    r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}": ("", ""),
    r"\d{15,}": (r"(?:^|\D|%[0-7]\d)", r"(?:$|\D)"),
    r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+": (
        r"(?:^|[^\pL\pN_.+-]|%[013-7][0-9a-f]|%2[0-2c])",
        r"(?:$|[^\pL\pN_.-]|\.(?:$|[^\pL\pN_-]))",
    ),
}
_COLUMNS = """
    select database, table, name, type
    from system.columns
    where default_kind in ('', 'DEFAULT') and (database, table) in (
        select database, name from system.tables
        where database in {databases:Array(String)} and engine like '%MergeTree' and total_rows > 0
    )
    order by database, table, position
"""
#: The batches in which the index has an id of the table `wanted`, and those that it has not seen.
_SUSPECTS = """
    select batch_id from {index} where short_hash in (select {short_hash} from wanted)
    union distinct
    select batch_id from merge({stg}, {tables})
    group by batch_id having batch_id not in (select unit from {progress})
"""
_DAILY = "select name from system.tables where database = {database:String} and comment like '%generation=%'"
#: The most texts that ClickHouse searches for at once.
_MAX_NEEDLES = 255
_ROWS_A_STATEMENT = 10_000


class Trace(NamedTuple):
    """What one table holds of the person."""

    database: str  # Without the prefix.
    table: str
    #: The rows that have one of the ids in a column for it.
    rows: int
    #: The other rows that have one in their text.
    mentions: int


class _Table(NamedTuple):
    database: str
    name: str
    columns: list[str]
    #: The columns that hold text, with their types.
    texts: dict[str, str]
    #: Conditions on a row.
    is_theirs: str
    has_mention: str


def search(
    warehouse: Warehouse, ids: set[str], databases: Collection[str] = DATABASES, condition: str = "true"
) -> list[Trace]:
    traces = []
    with open_session(warehouse) as session:
        for table in _tables(session, ids, databases):
            ((rows, mentions),) = session.rows(
                f"select countIf(ifNull({table.is_theirs}, false) as _theirs), "
                f"countIf(not _theirs and ({table.has_mention})) "
                f"from {warehouse.table(table.database, table.name)} where {condition}"
            )
            if rows or mentions:
                traces.append(Trace(table.database, table.name, rows, mentions))
    return traces


def held(warehouse: Warehouse, ids: set[str]) -> set[str]:
    """Those of the ids that some table holds."""
    with open_session(warehouse) as session:
        naming = _naming(session, ids, "ids || mentions")
        in_stg = {each for (each,) in session.rows(f"select distinct id from {naming} limit {len(ids)}")}
    # A snapshot may outlive its messages, and so may ODS after an interrupted erasure.
    return in_stg | {each for each in ids - in_stg if search(warehouse, {each}, ["ods", *DERIVED])}


def clear_derived(warehouse: Warehouse, ids: set[str]) -> None:
    """Delete the person's rows, and put a blanked copy in the place of each row that mentions them."""
    daily = {name for (name,) in warehouse.rows(_DAILY, {"database": warehouse.database("dds")})}
    # No gate holds our daily tables of DDS, and a mutation would make every one of their days dirty.
    left_to_the_build = {
        ("dds", name) for name in daily if (package_dir() / f"models/dds/dds_{name}.sql").exists()
    }
    with open_session(warehouse) as session:
        for table in _tables(session, ids, DERIVED):
            if (table.database, table.name) in left_to_the_build:
                continue
            name = warehouse.table(table.database, table.name)
            row = f"sipHash64(toString(tuple({', '.join(table.columns)})))"
            found = session.rows(
                f"select distinct _partition_id, {row}, ifNull({table.is_theirs}, false) as _theirs "
                f"from {name} where _theirs or {table.has_mention}"
            )
            if not all(is_theirs for *_, is_theirs in found):
                blanked = ", ".join(f"{_blanked(*text)} as {text[0]}" for text in table.texts.items())
                mentioning = f"not ifNull({table.is_theirs}, false) and ({table.has_mention})"
                copies = f"select * replace ({blanked}) from (select * from {name} where {mentioning})"
                session.run(
                    f"insert into {name} select * from ({copies}) "
                    f"where {row} not in (select {row} from {name})"
                )
            # ClickHouse keeps the text of a mutation, so it names the rows by their hashes.
            for start in range(0, len(found), _ROWS_A_STATEMENT):
                partitions, hashes, _ = zip(*found[start : start + _ROWS_A_STATEMENT], strict=True)
                session.run(
                    f"alter table {name} delete "
                    f"where _partition_id in ({', '.join(map(literal, set(partitions)))}) "
                    f"and {row} in ({', '.join(map(str, hashes))}) settings mutations_sync = 2"
                )
    # A stored failure may hold an id under any column name. Tests that still fail store theirs again.
    for database, stored in _columns(warehouse, ["audit"]):
        warehouse.client.command(
            f"truncate table {warehouse.table(database, stored)} {warehouse.on_cluster}",
            settings={"alter_sync": 2, "max_table_size_to_drop": 0},
        )


def _naming(session: Session, ids: set[str], among: str) -> str:
    """What follows FROM to find the messages that have one of the ids, as `id`, `among` their own."""
    session.put("wanted", "id String", ((each,) for each in ids))
    batches = _SUSPECTS.format(
        index=session.warehouse.table("meta", "erasure_index"),
        progress=session.warehouse.table("meta", "erasure_progress"),
        short_hash=session.sql.short_hash,
        stg=literal(session.warehouse.database("stg")),
        tables=literal(f"^({'|'.join(raw_tables())})$"),
    )
    session.create("suspects", f"as {batches}")
    messages = f"select * from {session.subjects} where batch_id in suspects"
    return f"({messages}) array join {among} as id where id in wanted"


def _mention_in(column: str, kind: str) -> str:
    """A plain search for the needles is many times faster than the pattern, which few texts then reach."""
    text = f"toString({column})"
    tests = [
        f"multiSearchAnyCaseInsensitive({text}, (select needles from patterns))",
        f"match({text}, assumeNotNull((select bounded from patterns)))",
    ]
    return " and ".join([f"notEmpty({column})", *tests] if kind.startswith(("Array", "Map")) else tests)


def _blanked(column: str, kind: str) -> str:
    """Arrays, maps and tuples go through JSON, and only where they hold a mention."""
    pattern = "assumeNotNull((select bare from patterns))"
    if re.fullmatch(r"((LowCardinality|Nullable)\()*String\)*", kind):
        return f"replaceRegexpAll({column}, {pattern}, '[erased]')"
    json = f"replaceRegexpAll(toJSONString({column}), {pattern}, '[erased]')"
    return f"if(match(toString({column}), {pattern}), JSONExtract({json}, {literal(kind)}), {column})"


def _tables(session: Session, ids: set[str], databases: Collection[str]) -> Iterator[_Table]:
    """Each table that holds rows and could name the person, with conditions that hold in this session."""
    patterns = _patterns(of_kind("user", ids) | of_kind("cookie", ids))
    session.put("patterns", "bounded String, bare String, needles Array(String)", patterns)
    session.put("ids", "kind String, id String", (each.partition(":")[::2] for each in ids))
    if "stg" in databases:
        session.create("deliveries", f"as select distinct delivery_id from {_naming(session, ids, 'ids')}")
    names = {kind: _names(kind) for kind in _ENDINGS if of_kind(kind, ids)}
    for (database, table), columns in _columns(session.warehouse, databases).items():
        tests = [
            f"arrayExists(item -> toString(item) in (select id from ids where kind = '{kind}'), "
            + (f"{identifier(name)})" if type_.startswith("Array") else f"[{identifier(name)}])")
            for name, type_ in columns.items()
            for kind, pattern in names.items()
            if re.fullmatch(pattern, name, re.IGNORECASE) and "AggregateFunction" not in type_
        ]
        if database == "stg":
            if table not in raw_tables():
                continue
            tests = ["delivery_id in deliveries"]
        texts = {
            identifier(name): type_
            for name, type_ in columns.items()
            if patterns and re.search(r"\bString\b", type_) and "AggregateFunction" not in type_
        }
        mentions = [_mention_in(*text) for text in texts.items()]
        if tests or mentions:
            conditions = (" or ".join(each) or "false" for each in (tests, mentions))
            yield _Table(database, table, list(map(identifier, columns)), texts, *conditions)


def _columns(warehouse: Warehouse, databases: Collection[str]) -> dict[tuple[str, str], dict[str, str]]:
    """(database, table) -> the names and types of its columns, for every table that holds rows."""
    layers = {warehouse.database(name): name for name in databases}
    tables: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for database, table, name, kind in warehouse.rows(_COLUMNS, {"databases": list(layers)}):
        tables[layers[database], table][name] = kind
    return dict(sorted(tables.items(), key=lambda item: DATABASES.index(item[0][0])))


def _names(kind: str) -> str:
    """A pattern for the names of the columns that hold ids of a kind."""
    declared = (source.meta.get("person", {}).get(kind) for source in declarations().values())
    # A second choice, such as a guest's e-mail address, names the person only where the first is empty.
    fields = {each if isinstance(each, str) else each[0] for each in declared if each}
    return "|".join([f"(.*_)?({_ENDINGS[kind]})", *map(re.escape, sorted(fields - {"id"}))])


def _patterns(values: set[str]) -> list[tuple[str, str, list[str]]]:
    """For the unmistakable values, plain or URL-encoded: a pattern with their boundaries, one without,
    and needles, of which each match holds one."""
    found = {
        value: (before, re.escape(value).replace("@", "(?:@|%40)").replace(r"\+", r"(?:\+|%2b)"), after)
        for value in sorted(values)
        for form, (before, after) in _UNMISTAKABLE.items()
        if re.fullmatch(form, value)
    }
    bounded = "|".join(map("".join, found.values()))
    bare = "|".join(value for _, value, _ in found.values())
    needles = [max(re.split(r"[^\w.-]", value, flags=re.ASCII), key=len) for value in found]
    return (
        [(f"(?i){bounded}", f"(?i){bare}", needles if len(needles) <= _MAX_NEEDLES else [""])]
        if found
        else []
    )
