"""Pages and arrivals with their right values, worked by hand."""

SITE = "https://shop.example"
GOOGLE = "https://www.google.com/"
AD = "?utm_source=google&utm_medium=cpc"

#: The first page, or its query; the referrer; the channel.
CHANNELS = [
    ("?gclid=abc", GOOGLE, "paid_search"),
    ("?gclid=abc&utm_source=google&utm_medium=organic", None, "paid_search"),
    ("?gclid=abc&utm_source=google", None, "paid_search"),
    ("?gclid=abc&utm_source=news&utm_medium=email", None, "email"),
    ("?msclkid=abc", None, "paid_search"),
    ("?a=1&YCLID=123", None, "paid_search"),
    ("?fbclid=abc", None, "social"),
    ("?fbclid=abc&gbraid=x", None, "paid_search"),
    ("?fbclid=abc&utm_source=blog&utm_medium=referral", None, "referral"),
    ("?ttclid=abc", "https://www.tiktok.com/", "paid_social"),
    ("?gclid=&notgclid=abc", None, "direct"),
    ("?utm_source=News&utm_medium=Email", None, "email"),
    ("?utm_source=facebook&utm_medium=cpc", None, "paid_social"),
    ("?utm_source=x&utm_medium=Paid-Social", None, "paid_social"),
    ("?utm_source=instagram&utm_medium=organic", None, "social"),
    ("?utm_source=chatgpt.com", None, "ai_assistant"),
    ("?utm_source=chatgpt.com&utm_medium=referral", None, "ai_assistant"),
    ("?utm_source=flyer&utm_medium=print", GOOGLE, "other"),
    (f"#/sale{AD}", None, "paid_search"),
    ("", None, "direct"),
    ("", GOOGLE, "organic_search"),
    ("", "https://www.google.co.uk/", "organic_search"),
    ("", "HTTPS://WWW.GOOGLE.COM.BR./", "organic_search"),
    ("", "https://r.search.yahoo.com/x", "organic_search"),
    ("", "https://mail.google.com/", "email"),
    ("", "https://mail.yandex.kz/", "email"),
    ("", "https://docs.google.com/", "referral"),
    ("", "android-app://com.google.android.gm/", "email"),
    ("", "android-app://com.google.android.googlequicksearchbox/", "organic_search"),
    ("", "https://chatgpt.com/", "ai_assistant"),
    ("", "https://gemini.google.com/", "ai_assistant"),
    ("", "https://l.facebook.com/l.php?u=x", "social"),
    ("", "www.facebook.com", "social"),
    ("", "https://t.co/x", "social"),
    ("", "https://www.paypal.com/", "direct"),
    ("", "https://accounts.google.com/", "direct"),
    ("", "https://pay.shop.example:8443/", "direct"),
    ("", "https://notgoogle.com/", "referral"),
    ("", "https://google.com.evil.example/", "referral"),
    ("", "https://google.com@evil.example/", "referral"),
    ("", "https://google.evil.com/", "referral"),
    ("", "https://myshop.example/", "referral"),
    ("", "https://t.example/?from=https://google.com/", "referral"),
    ("https://a.myshopify.com/", "https://b.myshopify.com/", "referral"),
    ("https://a.co.uk/", "https://b.co.uk/", "referral"),
    ("https://пример.рф/", "https://xn--e1afmkfd.xn--p1ai/a", "direct"),
]
PATHS = {
    f"{SITE}/sale/": "/sale",
    f"{SITE}/Sale//?a=/b/": "/Sale",
    f"{SITE}/caf%C3%A9": "/café",
    f"{SITE}/a+b%20c": "/a+b c",
    f"{SITE}/%EF%F0": "/%EF%F0",
    f"{SITE}/#/cart?step=2": "/#/cart",
    f"{SITE}/app?a=1#!/cart/": "/app/#/cart",
    f"{SITE}/#/": "/",
    f"{SITE}/help#returns": "/help",
    f"{SITE}?next=/checkout": "/",
    SITE: "/",
    "/relative/?a=1": "/relative",
    f"{SITE}/u/ann%40mail.example/orders": "/u/redacted/orders",
}
#: Python's own codec spells the international ones.
HOSTS = [
    "localhost",
    "пример.рф",
    "bücher.example",
    "интернет-магазин-подарков.рф",
    "例え.テスト",
    "παράδειγμα.δοκιμή",
    "a한b中c😀.example",
]
#: A query; its source, medium, campaign and term.
TAGS = {
    f"{AD}&utm_campaign=spring%20sale": ("google", "cpc", "spring sale", None),
    f"{AD}&utm_campaign=Spring+Sale#top": ("google", "cpc", "spring sale", None),
    "?UTM_Source=%20News&utm_medium=&utm_term=%D0%A7%D0%B0%D0%B9": ("news", None, None, "чай"),
    "?xutm_source=a&utm_campaign=c%2B%2B&utm_term=ann@mail.example": (None, None, "c++", "redacted"),
}
#: The queries and referrers of one session's pages; the channels of its touches.
VISITS = [
    ([("", None), (AD, None)], ["direct", "paid_search"]),
    ([(AD, GOOGLE), ("", SITE), (AD, GOOGLE), ("", GOOGLE), (AD, GOOGLE)], ["paid_search"]),
    ([("?gclid=1", GOOGLE), ("?gclid=1", GOOGLE), ("?gclid=2", GOOGLE)], ["paid_search"] * 2),
    ([("", GOOGLE), ("", "https://www.paypal.com/"), ("", "https://t.co/")], ["organic_search", "social"]),
    (
        [("?utm_medium=email", None), ("", GOOGLE), ("?utm_medium=email", None)],
        ["email", "organic_search", "email"],
    ),
]
PRIVATE = [
    f"{SITE}/reset?email=ann%40mail.example&token=s3cret",
    f"{SITE}/in?next=%2Freset%3FToken%3Ds3cret%26who%3Dann%2540mail.example",
    f"{SITE}/back#access_token=s3cret",
    f"{SITE}/a;jsessionid=s3cret?user[password]=s3cret&utm_content=ann@mail.example",
]
#: Just below the limit of a text, and shaped to make a careless pattern quadratic.
HOSTILE = [
    f"{SITE}/" + "/" * 60000 + "a",
    f"{SITE}/?" + "utm_source=&" * 5000,
    f"{SITE}/" + "a%40" * 15000,
    f"{SITE}/" + "#/" * 30000,
    "https://" + "a." * 30000,
    "https://xn--" + "9" * 60000,
    "https://xn--" + "9" * 200 + "a.xn--.xn--é",
]
