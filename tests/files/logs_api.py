"""A Logs API export, as Metrica writes one: no visitID, escaped apostrophes, and CSV quotes around `"`."""

FIELDS = (
    "watchID clientID date dateTime title URL isPageView link download notBounce goalsID "
    "purchaseID purchaseRevenue productName productPrice productEventType ipAddress regionCountry"
)
CLIENT = "17712345678901234567"


def _hit(watch_id, clock, title, flags, goals="[]", purchase=("[]", "[]"), product=("[]", "[]", "[]")):
    start = [watch_id, CLIENT, "2026-03-02", f"2026-03-02 {clock}", title, "https://shop.example/a"]
    return "\t".join([*start, *flags, goals, *purchase, *product, "10.1.2.xxx", "Russia"])


_PIPE = r'''"[\'1/2"" pipe\',\'Men\\\'s, large\']"'''
EXPORT = "\n".join(
    [
        "\t".join(f"ym:pv:{name}" for name in FIELDS.split()),
        _hit("18446744073709551615", "00:30:00", r"Men\'s shoes", "1000"),
        _hit(
            "9223372036854775809",
            "00:31:00",
            '"The ""Best"" shop"',
            "0000",
            product=(r"[\'Tap\']", "[5]", r"[\'add\']"),
        ),
        _hit(
            "3",
            "00:32:00",
            r"C:\\new",
            "0000",
            goals="[7,8]",
            purchase=(r"[\'A-1\']", "[19.99]"),
            product=(_PIPE, "[9990000,10000000]", r"[\'purchase\',\'purchase\']"),
        ),
        _hit("4", "00:33:00", "Каталог", "0100"),
        _hit("5", "00:34:00", "", "0110"),
        _hit("6", "00:35:00", "", "0001"),
        _hit("7", "00:36:00", "", "0000", goals="[7]"),
        _hit("8", "00:37:00", "", "0000"),
        "",
    ]
)
