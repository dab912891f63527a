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


DEVICES = (
    Device(21, "Mobile", "Chrome", 144, "Android", "Android 15", "Galaxy A55", (384, 832), 0.8),
    Device(12, "Mobile", "Yandex Browser", 25, "Android", "Android 14", "Redmi Note 13", (393, 873), 0.8),
    Device(5, "Mobile", "Samsung Internet", 29, "Android", "Android 16", "Galaxy S25", (360, 780), 0.9),
    Device(19, "Mobile", "Safari", 26, "iOS", "iOS 26", "iPhone", (393, 852), 1.0),
    Device(15, "Computer", "Chrome", 144, "Windows", "Windows 11", None, (1920, 1080), 1.25),
    Device(9, "Computer", "Yandex Browser", 25, "Windows", "Windows 10", None, (1536, 864), 1.2),
    Device(4, "Computer", "Edge", 144, "Windows", "Windows 11", None, (1920, 1080), 1.15),
    Device(5, "Computer", "Safari", 26, "MacOS", "macOS 26", None, (1512, 982), 1.3),
    Device(3, "Computer", "Firefox", 147, "Linux", "Ubuntu 24.04", None, (2560, 1440), 1.1),
    Device(4, "Tablet", "Safari", 26, "iOS", "iPadOS 26", "iPad", (820, 1180), 1.0),
    Device(2, "Tablet", "Chrome", 143, "Android", "Android 14", "Galaxy Tab A9", (800, 1340), 0.85),
    Device(1, "TV", "Samsung Internet", 8, "Tizen", "Tizen 8", None, (1920, 1080), 0.3),
)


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


_YANDEX, _GOOGLE, _VK = "https://yandex.ru/", "https://www.google.com/", "https://vk.com/"
_BLOG, _DEALS, _NEWS = "https://slowhome.example/", "https://deals.example/", "https://citynews.example/"

LINKS = (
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

UTM_FIELDS = ("source", "medium", "campaign", "content", "term")
