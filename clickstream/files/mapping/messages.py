"""Takes a table or a stream through the steps that its layout asks for."""

from collections.abc import Callable, Iterable, Iterator

from clickstream.files.blocks import Chunk, chunked, limited
from clickstream.files.layouts import Kind, fold
from clickstream.files.mapping import cells, costs, metrica, objects, orders, shops
from clickstream.files.mapping.cleaning import Cleaner
from clickstream.files.mapping.times import DateOrder
from clickstream.files.opening.delimited import Delimited
from clickstream.files.opening.formats import Stream
from clickstream.files.opening.tables import Dialect, Table
from clickstream.files.opening.text import not_text
from clickstream.files.options import Options, Refusal
from clickstream.files.recognition import Naming

#: The readers of orders, each with what it does to a row first.
_SHOPS: dict[str | None, Callable[[orders.Row], orders.Row]] = {
    "orders": lambda row: row,
    "shopify": shops.shopify,
    "woocommerce": shops.woocommerce,
}


class Mapper:
    def __init__(self, naming: Naming, options: Options, dates: DateOrder) -> None:
        self._naming = naming
        self._layout = naming.layout
        self._options = options
        self._dates = dates
        binary = set(map(fold, self._layout.binary))
        self._binary = frozenset(header for header in naming.headers if fold(header) in binary)
        #: What the user should know of how the file was read. Complete once all its messages are made.
        self.notes: list[str] = []
        #: Whether the file's times, and so its owner's reports, follow the zone of a Metrica counter.
        self.has_counter_zone = self._layout.reader == "metrica" and Kind.LOCAL_TIME in naming.kinds.values()

    def chunks(self, opened: Table | Stream) -> Iterator[Chunk]:
        if self.has_counter_zone and not self._options.timezone:
            raise Refusal(
                "Metrica writes ym:pv:dateTime in the counter's time zone, which the file does not name. "
                "Pass the zone from the counter's settings, as in --timezone Europe/Moscow."
            )
        if not isinstance(opened, Stream):
            self._naming.refuse_twins()
            return self._of_table(opened)
        if opened.misencoded and not self._binary:
            raise not_text(self._options.encoding, opened.line)
        return opened.chunks if opened.width else self._of_json(opened)

    def _cleaner(self, *, typed: bool, zone: str) -> Cleaner:
        one_currency = "currency" not in self._naming.found
        return Cleaner(self._options, self._dates, typed=typed, zone=zone, one_currency=one_currency)

    def _of_table(self, table: Table) -> Iterator[Chunk]:
        # The Logs API escapes as ClickHouse does, but quotes cells too.
        by_clickhouse = self._layout.escaped and isinstance(table, Delimited) and table.delimiter == "\t"
        escaped = by_clickhouse or (bool(self._naming.prefixed) and not table.typed)
        blocks = table.blocks(Dialect(trim=not escaped, quoted=not by_clickhouse, binary=self._binary))
        if self._layout.reader == "costs":
            blocks = costs.campaign_rows(blocks, self._naming, self.notes)
        cleaner = self._cleaner(typed=table.typed, zone=self._options.timezone)
        chunks = (
            self._messages(cells.to_fields(rows, self._naming, cleaner, escaped=escaped))
            for rows in limited(blocks, self._options.limit)
        )
        return (
            self._orders(objects.records_of(chunks), strict=True) if self._layout.reader in _SHOPS else chunks
        )

    def _messages(self, fields: cells.Fields) -> Chunk:
        return cells.to_messages(metrica.complete(fields) if self._layout.reader == "metrica" else fields)

    def _of_json(self, stream: Stream) -> Iterator[Chunk]:
        layout = self._layout
        cleaner = self._cleaner(typed=True, zone=self._options.timezone or "UTC")
        rewriter = objects.Rewriter(self._naming, cleaner)
        chunks = objects.split_batches(stream.chunks, layout.batch) if layout.batch else stream.chunks
        is_rewritten = (stream.export and not layout.as_sent) or rewriter.learn(stream.sample)
        if layout.reader == "metrica":
            for chunk in chunks:
                rows, others = objects.as_table(chunk, stream.headers, self._binary)
                if len(rows.lines):
                    yield self._messages(cells.to_fields(rows, self._naming, cleaner))
                yield from chunked(others)
        elif layout.reader in _SHOPS and (stream.export or self._naming.marked or self._has_parts(stream)):
            records = (
                (line, members if isinstance(members, bytes) else rewriter.members(members, line))
                for line, members in objects.records_of(chunks)
            )
            yield from self._orders(records, strict=stream.export)
        elif is_rewritten:
            yield from chunked(rewriter.messages(chunks))
        else:
            yield from chunks

    def _has_parts(self, stream: Stream) -> bool:
        """Whether a stream of orders has items or refunds on lines of their own."""
        found = self._naming.found.items()
        rows = ({name: members[key] for name, key in found if key in members} for members in stream.sample)
        return any(orders.is_item(row) or orders.is_marked_refund(row) for row in rows)

    def _orders(self, records: Iterable[objects.Record], *, strict: bool) -> Iterator[Chunk]:
        prepare = _SHOPS[self._layout.reader]
        assembler = orders.Assembler(
            self._layout.fields, strict=strict, headed=self._layout.reader == "shopify"
        )
        yield from chunked(
            assembler.orders((line, row if isinstance(row, bytes) else prepare(row)) for line, row in records)
        )
        self.notes += assembler.notes
