"""The ad platforms' campaign reports, as they are downloaded."""

from datetime import date

import pytest

from clickstream.files.options import Refusal
from tests.files.reading import as_workbook, messages, read_file, story

FIELDS = ("date", "source", "medium", "campaign", "cost", "currency", "clicks", "impressions")
META = ["Reporting starts", "Reporting ends", "Campaign name", "Amount spent (EUR)", "Impressions"]
META += ["Clicks (all)", "Link clicks"]
META_CSV = ",".join(META) + "\n2026-04-01,2026-04-30,,1234.5,12040,40,9\n"
REPORTS = {
    "Google, for Excel": (
        "google", "EUR",
        "Campaign report\nAll time\nCampaign status\tDay\tCampaign\tCurrency code\tCost\tImpr.\tClicks\n"
        'Enabled\tApr 6, 2026\tTotal look\tEUR\t"1,234.50"\t"12,040"\t9\n'
        'Total: Campaigns\tApr 6, 2026\t --\tEUR\t"1,234.50"\t"12,040"\t9\n'.encode("utf-16"),
    ),
    "Google, in German": (
        "google", "EUR",
        "Kampagnenbericht\nKampagne,Tag,Währungscode,Kosten,Impr.,Klicks\n"
        'Total look,06.04.2026,EUR,"1.234,50",12.040,9\nGesamt: Konto,06.04.2026,EUR,"1.234,50",12.040,9\n',
    ),
    "Meta": ("facebook", "EUR", META_CSV + "2026-04-06,2026-04-06,Total look,1234.50,12040,40,9\n"),
    "Meta's workbook": (
        "facebook", "EUR",
        as_workbook(Report=[META, [date(2026, 4, 6), date(2026, 4, 6), "Total look", 1234.5, 12040, 40, 9]]),
    ),
    "Yandex Direct": (
        "yandex", "RUB",
        "Клиент: shop, период: 06.04.2026 - 06.04.2026\r\nВсего;Показы;Клики;Расход (руб.)\r\n"
        "с 06.04.2026;12040;9;1234,50\r\n\r\nДата;Кампания;№ Кампании;Показы;Клики;CTR (%);Расход (руб.)\r\n"
        "06.04.2026;Total look;7001;12\xa0040;9;0,07;1\xa0234,50\r\n".encode("cp1251"),
    ),
    "Yandex Direct's new wizard": (
        "yandex", "RUB",
        '\ufeffДень,Название кампании,"Расход, ₽",Показы,Клики\nИтого,,1234.50,12040,9\n'
        "06.04.2026,Total look,1234.50,12040,9\n",
    ),
}  # fmt: skip


def told(content, name="report.csv", **options):
    return [tuple(row.get(field) for field in FIELDS) for row in messages(content, name, **options)]


@pytest.mark.parametrize("name", REPORTS)
def test_a_report_gives_its_campaigns_and_no_totals(name):
    source, currency, content = REPORTS[name]
    file = "report.xlsx" if "workbook" in name else "report.csv"
    ((*tags, cost, code, clicks, impressions),) = told(content, file)
    assert read_file(content, file)[0] == "ad_costs"
    assert tags == ["2026-04-06", source, "cpc", "Total look"]
    assert (float(cost), code, clicks, impressions) == (1234.5, currency, "9", "12040")


def test_set_replaces_a_platforms_tags():
    assert {row[1:3] for row in told(story("google_ads.csv"), constants={"medium": "ppc"})} == {
        ("google", "ppc")
    }


def test_a_table_of_ones_own_keeps_its_tags_and_its_rows_without_a_campaign():
    table = "Day,Source,Medium,Campaign,Spend\n2026-04-06,tiktok,paid_social,,5\nTotal,,,,5\n"
    assert told(table) == [("2026-04-06", "tiktok", "paid_social", None, "5", None, None, None)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (META_CSV + "2026-04-01,2026-04-30,Spring,5,1,1,1\n", "breakdown by day"),
        ("Campaign,Currency code,Cost,Impr.\nSpring,USD,5,1\n", "Google Ads.*lacks Day"),
    ],
)
def test_a_report_that_is_not_by_day_is_refused(content, cause):
    with pytest.raises(Refusal, match=cause):
        told(content)
