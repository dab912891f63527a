"""User agents of real browsers, phones and apps, none of which may be taken for a robot."""

WEBKIT = "AppleWebKit/537.36 (KHTML, like Gecko)"
APPLE = "AppleWebKit/605.1.15 (KHTML, like Gecko)"
WINDOWS = f"Mozilla/5.0 (Windows NT 10.0; Win64; x64) {WEBKIT} Chrome/131.0.0.0 Safari/537.36"
IPHONE = f"Mozilla/5.0 (iPhone; CPU iPhone OS 17_6_1 like Mac OS X) {APPLE}"
IPAD = f"Mozilla/5.0 (iPad; CPU OS 17_6 like Mac OS X) {APPLE} Version/17.6 Mobile/15E148 Safari/604.1"
TABLET = f"Mozilla/5.0 (Linux; Android 14; SM-X210) {WEBKIT} Chrome/131.0.0.0 Safari/537.36"
TV = f"Mozilla/5.0 (SMART-TV; Linux; Tizen 6.0) {WEBKIT} SamsungBrowser/4.0 Chrome/76.0.3809.146 TV Safari/537.36"
PHONES = [
    "K",
    "SM-S928B",
    "SM-A556E",
    "Pixel 9 Pro",
    "Redmi Note 13",
    "POCO X6 Pro",
    "moto g(60)",
    "ONEPLUS A6013",
    "CPH2557",
    "RMX3630",
    "V2250",
    "Nokia G22",
    "CUBOT X30",
    "CUBOT_NOTE_7",
    "CUBOT KINGKONG 5 Pro",
    "Cubot Quest",
    "KINGKONG 9 Build/TP1A.220624.014",
    "TECNO KI5k",
    "Infinix X6831",
    "HUAWEI P30",
    "LM-G900",
    "XQ-DC54",
    "Fairphone 4",
    "Armor 21",
    "BV9300",
    "ZTE Blade A52",
    "Lenovo K14",
    "IDbot553PLUS",
]


def android(model, view="", tail=""):
    return f"Mozilla/5.0 (Linux; Android 14; {model}{view}) {WEBKIT} Chrome/131.0.6778.39 Mobile Safari/537.36{tail}"


ON_WINDOWS = [
    "",
    " Edg/131.0.2903.70",
    " OPR/115.0.0.0",
    " OPR/114.0.0.0 (Edition Yx GX)",
    " YaBrowser/24.10.0.0 Yowser/2.5",
    " Vivaldi/7.0",
    " Whale/3.28.266.14",
    " Avast/130.0.0.0",
    " Ddg/131.0.0.0",
    " coc_coc_browser/120.0.0",
    " SberBrowser/21.0.0.0",
]
ON_ANDROID = [
    " SamsungBrowser/27.0",
    " EdgA/131.0.2903.48",
    " OPR/85.0.0.0",
    " DuckDuckGo/5",
    " XiaoMi/MiuiBrowser/18.5.40",
    " HuaweiBrowser/15.0",
    " YaApp_Android/24.110 YaSearchBrowser/24.110 BroPP/1.0 SA/3",
    " UCBrowser/13.4.0.1306",
    " GSA/15.46.36.ve.arm64",
    " [FB_IAB/FB4A;FBAV/491.0.0.58.78;]",
    " Instagram 358.0.0.46.92 Android (34/14; 450dpi; 1080x2340; samsung; en_GB)",
    " [Pinterest/Android]",
    " Telegram-Android/11.4.2 (Samsung SM-A546E; Android 14; SDK 34; HIGH)",
    " Line/14.19.1/IAB",
    " musical_ly_2023705040 JsSdk/1.0 NetType/WIFI Channel/googleplay AppName/musical_ly BytedanceWebview/d8a21c6",
    " MicroMessenger/8.0.53 WeChat/arm64 Weixin NetType/WIFI",
    " (Ecosia android@131.0.6778.39)",
    " TwitterAndroid",
    " NAVER(inapp; search; 2000; 12.8.5)",
    " KAKAOTALK/11.1.3 (INAPP)",
    " Snapchat/13.17.0.42",
    " WhatsApp/2.24.23.78",
]
ON_IPHONE = [
    "Version/17.6",
    "CriOS/131.0.6778.73",
    "FxiOS/133.0",
    "EdgiOS/131.0.2903.68",
    "GSA/345.0.693462713",
    "Version/17.6 Ddg/17.6",
    "[FBAN/FBIOS;FBAV/490.0.0.41.79;FBDV/iPhone15,2;FBLC/de_DE]",
    "Instagram 358.0.0.33.95 (iPhone15,2; iOS 17_6_1; en_US)",
    "[LinkedInApp]/9.30.2",
    "Twitter for iPhone/10.68",
    "YaBrowser/24.10.6",
    "Snapchat/13.17.0.44 (like Safari/8618.3, panda)",
]
PEOPLE = [
    *(WINDOWS + tail for tail in ON_WINDOWS),
    *(android(model) for model in PHONES),
    *(android("SM-A546E", " Build/UP1A.231005.007; wv", tail) for tail in ON_ANDROID),
    *(f"{IPHONE} {name} Mobile/15E148 Safari/604.1" for name in ON_IPHONE),
    IPAD,
    TABLET,
    TV,
    f"Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) {APPLE} Version/18.1 Safari/605.1.15",
    f"Mozilla/5.0 (X11; CrOS x86_64 14541.0.0) {WEBKIT} Chrome/131.0.0.0 Safari/537.36",
    f"Mozilla/5.0 (Linux; Android 11; KFTRWI) {WEBKIT} Silk/130.4.1 like Chrome/130.0.6723.102 Safari/537.36",
    f"Mozilla/5.0 (PlayStation; PlayStation 5/2.26) {APPLE} Version/13.0 Safari/605.1.15",
    "Mozilla/5.0 (X11; Ubuntu; Linux x86_64; rv:133.0) Gecko/20100101 Firefox/133.0",
    "Mozilla/5.0 (Android 14; Mobile; rv:133.0) Gecko/133.0 Firefox/133.0",
    "Mozilla/5.0 (Mobile; Nokia_8110_4G; rv:48.0) Gecko/48.0 Firefox/48.0 KAIOS/2.5",
    "Mozilla/5.0 (Windows NT 10.0; WOW64; Trident/7.0; rv:11.0) like Gecko",
    "Mozilla/5.0 (compatible; MSIE 10.0; Windows NT 6.2; Trident/6.0)",
    "Mozilla/5.0 (compatible; Konqueror/4.5; Linux) KHTML/4.5.4 (like Gecko)",
    "Opera/9.80 (Android; Opera Mini/36.2.2254/119.132; U; id) Presto/2.12.423 Version/12.16",
    "Dalvik/2.1.0 (Linux; U; Android 14; Pixel 8 Build/AP2A.240905.003)",
]
