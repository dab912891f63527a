"""Who comes to the shop: their devices, their towns and the links that bring them."""

from typing import NamedTuple


class Device(NamedTuple):
    weight: int
    kind: str
    browser: str
    version: int
    os_name: str
    os: str
    model: str | None
    screen: tuple[int, int]
    intent: float
    """How readily its owner goes on to buy; 1 is average."""
    user_agent: str


def _chromium(platform: str, version: int, ending: str, brand: str = "") -> str:
    engine = "AppleWebKit/537.36 (KHTML, like Gecko)"
    return f"Mozilla/5.0 ({platform}) {engine} {brand}Chrome/{version}.0.0.0 {ending}"


def _safari(platform: str, ending: str) -> str:
    return f"Mozilla/5.0 ({platform}) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/26.0 {ending}"


_WINDOWS, _PHONE, _DESK = "Windows NT 10.0; Win64; x64", "Mobile Safari/537.36", "Safari/537.36"
_IOS = "Mobile/15E148 Safari/604.1"

BOTS = tuple(
    Device(0, "Computer", name, 1, "Linux", "Linux", None, (1024, 768), 0, user_agent)
    for name, user_agent in {
        "Googlebot": "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)",
        "YandexBot": "Mozilla/5.0 (compatible; YandexBot/3.0; +http://yandex.com/bots)",
        "HeadlessChrome": _chromium("X11; Linux x86_64", 144, _DESK, "Headless"),
        "UptimeRobot": "Mozilla/5.0+(compatible; UptimeRobot/2.0; http://www.uptimerobot.com/)",
    }.items()
)
DEVICES = (
    Device(21, "Mobile", "Chrome", 144, "Android", "Android 15", "Galaxy A55", (384, 832), 0.8,
           _chromium("Linux; Android 15; SM-A556E", 144, _PHONE)),
    Device(12, "Mobile", "Yandex Browser", 25, "Android", "Android 14", "Redmi Note 13", (393, 873), 0.8,
           _chromium("Linux; Android 14; 23129RAA4G", 140, f"YaBrowser/25.10.0.0 {_PHONE}")),
    Device(5, "Mobile", "Samsung Internet", 29, "Android", "Android 16", "Galaxy S25", (360, 780), 0.9,
           _chromium("Linux; Android 16; SM-S931B", 136, _PHONE, "SamsungBrowser/29.0 ")),
    Device(19, "Mobile", "Safari", 26, "iOS", "iOS 26", "iPhone", (393, 852), 1.0,
           _safari("iPhone; CPU iPhone OS 18_6 like Mac OS X", _IOS)),
    Device(15, "Computer", "Chrome", 144, "Windows", "Windows 11", None, (1920, 1080), 1.25,
           _chromium(_WINDOWS, 144, _DESK)),
    Device(9, "Computer", "Yandex Browser", 25, "Windows", "Windows 10", None, (1536, 864), 1.2,
           _chromium(_WINDOWS, 140, f"YaBrowser/25.10.0.0 {_DESK}")),
    Device(4, "Computer", "Edge", 144, "Windows", "Windows 11", None, (1920, 1080), 1.15,
           _chromium(_WINDOWS, 144, f"{_DESK} Edg/144.0.0.0")),
    Device(5, "Computer", "Safari", 26, "MacOS", "macOS 26", None, (1512, 982), 1.3,
           _safari("Macintosh; Intel Mac OS X 10_15_7", "Safari/605.1.15")),
    Device(3, "Computer", "Firefox", 147, "Linux", "Ubuntu 24.04", None, (2560, 1440), 1.1,
           "Mozilla/5.0 (X11; Ubuntu; Linux x86_64; rv:147.0) Gecko/20100101 Firefox/147.0"),
    Device(4, "Tablet", "Safari", 26, "iOS", "iPadOS 26", "iPad", (820, 1180), 1.0,
           _safari("iPad; CPU OS 18_6 like Mac OS X", _IOS)),
    Device(2, "Tablet", "Chrome", 143, "Android", "Android 14", "Galaxy Tab A9", (800, 1340), 0.85,
           _chromium("Linux; Android 14; SM-X110", 143, _DESK)),
    Device(1, "TV", "Samsung Internet", 8, "Tizen", "Tizen 8", None, (1920, 1080), 0.3,
           _chromium("SMART-TV; Linux; Tizen 8.0", 108, "TV Safari/537.36", "SamsungBrowser/8.0 ")),
    *BOTS,
)  # fmt: skip


class Place(NamedTuple):
    weight: int
    country: str
    country_id: int
    city: str
    city_id: int
    latitude: float
    longitude: float
    timezone: str
    utc_minutes: int
    language: str

    @property
    def country_name(self) -> str:
        return _COUNTRIES[self.country]


_COUNTRIES = {"RU": "Russia", "KZ": "Kazakhstan", "BY": "Belarus", "AM": "Armenia", "UZ": "Uzbekistan"}
_COUNTRIES |= {"GE": "Georgia", "TR": "Türkiye"}


PLACES = (
    Place(24, "RU", 225, "Moscow", 213, 55.756, 37.617, "Europe/Moscow", 180, "ru"),
    Place(16, "RU", 225, "Samara", 51, 53.196, 50.100, "Europe/Samara", 240, "ru"),
    Place(12, "RU", 225, "Saint Petersburg", 2, 59.939, 30.316, "Europe/Moscow", 180, "ru"),
    Place(7, "RU", 225, "Kazan", 43, 55.796, 49.106, "Europe/Moscow", 180, "ru"),
    Place(6, "RU", 225, "Tolyatti", 240, 53.508, 49.420, "Europe/Samara", 240, "ru"),
    Place(6, "RU", 225, "Yekaterinburg", 54, 56.838, 60.597, "Asia/Yekaterinburg", 300, "ru"),
    Place(5, "RU", 225, "Novosibirsk", 65, 55.030, 82.920, "Asia/Novosibirsk", 420, "ru"),
    Place(6, "KZ", 159, "Almaty", 162, 43.238, 76.945, "Asia/Almaty", 300, "ru"),
    Place(3, "KZ", 159, "Astana", 163, 51.128, 71.430, "Asia/Almaty", 300, "kk"),
    Place(6, "BY", 149, "Minsk", 157, 53.902, 27.562, "Europe/Minsk", 180, "ru"),
    Place(3, "AM", 168, "Yerevan", 10262, 40.178, 44.513, "Asia/Yerevan", 240, "hy"),
    Place(3, "UZ", 171, "Tashkent", 10335, 41.311, 69.280, "Asia/Tashkent", 300, "uz"),
    Place(2, "GE", 169, "Tbilisi", 10277, 41.694, 44.801, "Asia/Tbilisi", 240, "en"),
    Place(1, "TR", 983, "Istanbul", 11508, 41.011, 28.978, "Europe/Istanbul", 180, "en"),
)


class Link(NamedTuple):
    """A way into the shop."""

    weights: tuple[int, int]
    """Among first visits, and among returns."""
    intent: float
    landing: str
    """`home`, `category`, `product` or `sale`."""
    kind: str
    """In Metrica's words."""
    referer: str | None = None
    utm: tuple[str, ...] = ()
    """Source, medium, campaign, content and term, as far as they are set."""
    runs: str = "always"
    """`always`, or only on days with a `newsletter` or a `sale`."""
    click_id: str | None = None
    """The parameter that an auto-tagged ad has in place of tags."""

    @property
    def search_ad_of(self) -> str | None:
        if self.click_id:
            return next(engine for engine, name in _CLICK_IDS.items() if name == self.click_id)
        return self.utm[0] if self.utm[1:2] == ("cpc",) else None


_CLICK_IDS = {"google": "gclid", "yandex": "yclid"}


_YANDEX, _GOOGLE, _VK = "https://yandex.ru/", "https://www.google.com/", "https://vk.com/"
_BLOG, _DEALS, _NEWS = "https://slowhome.example/", "https://deals.example/", "https://citynews.example/"

_TAGGED = (
    Link((10, 38), 1.15, "home", "direct"),
    Link((17, 12), 1.0, "category", "organic", _YANDEX),
    Link((13, 9), 1.0, "product", "organic", _GOOGLE),
    Link((1, 1), 0.9, "home", "organic", "https://www.bing.com/"),
    Link((3, 1), 0.9, "product", "referral", _BLOG),
    Link((4, 7), 1.4, "home", "ad", _YANDEX, ("yandex", "cpc", "brand", "text_a", "hearth shop")),
    Link((12, 4), 1.1, "category", "ad", _YANDEX, ("yandex", "cpc", "home_goods", "text_b", "home goods")),
    Link((8, 3), 1.2, "product", "ad", _GOOGLE, ("google", "cpc", "shopping_feed", "product_card")),
    Link((11, 2), 0.55, "category", "ad", _VK, ("vk", "paid_social", "lookalike", "video")),
    Link((0, 6), 1.25, "product", "ad", _VK, ("vk", "paid_social", "retargeting", "carousel")),
    Link((5, 4), 0.7, "product", "social", "https://t.me/", ("telegram", "social", "channel_posts", "post")),
    Link((7, 1), 0.35, "home", "ad", _NEWS, ("citynews", "display", "awareness", "banner_240x400")),
    Link((3, 2), 1.35, "home", "referral", _DEALS, ("deals", "affiliate", "cashback", "listing")),
    Link((0, 3), 1.6, "product", "email", None, ("mailing", "email", "abandoned_cart", "reminder")),
    Link((1, 16), 1.3, "category", "email", None, ("mailing", "email", "weekly_digest", "top"), "newsletter"),
    Link((16, 6), 1.2, "sale", "ad", _VK, ("vk", "paid_social", "weekend_sale", "story"), "sale"),
    Link((2, 18), 1.6, "sale", "email", None, ("mailing", "email", "weekend_sale", "hero"), "sale"),
)
_SEARCH_ADS = [link for link in _TAGGED if link.search_ad_of]
LINKS = (
    *_TAGGED,
    *(ad._replace(weights=(0, 0), utm=(), click_id=_CLICK_IDS[ad.utm[0]]) for ad in _SEARCH_ADS),
)
DIRECT = 0
AUTO_TAGGED = [
    len(_TAGGED) + _SEARCH_ADS.index(link) if link in _SEARCH_ADS else row for row, link in enumerate(_TAGGED)
]
"""For each link, the one that it becomes when its tags give way to a click id."""

UTM_FIELDS = ("source", "medium", "campaign", "content", "term")
