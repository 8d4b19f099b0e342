"""Time zones as people name them: "Asia/Tokyo", "tokyo", "東京", "Japon", "UTC+9"."""

import re
import unicodedata
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache
from zoneinfo import available_timezones

from babel import Locale
from babel.core import get_global

from bot.language import packs

_LONGEST = 64
_OFFSET = re.compile(r"(?:utc|gmt)?([+-])(\d\d?)(?::?(\d\d))?")
_AROUND_AN_ANSWER = re.compile(
    r"(?i)^(?:(?:i['’]?m |i am |i live )?(?:in|on) |(?:je suis |j['’]habite )?(?:à|en|au) |(?:l['’])?heure (?:de |du |d['’])|我?在)"
    r"|(?: time(?: ?zone)?|时间|時間|时区|時區)?(?:です|にいます)?$"
)

# An offset that is not a whole number of hours has no zone of its own, only places that keep it all year.
_PART_HOURS = {
    "+3:30": "Asia/Tehran",
    "+4:30": "Asia/Kabul",
    "+5:30": "Asia/Kolkata",
    "+5:45": "Asia/Kathmandu",
    "+6:30": "Asia/Yangon",
    "+8:45": "Australia/Eucla",
    "+9:30": "Australia/Darwin",
    "-9:30": "Pacific/Marquesas",
}

# Someone who says "EST" means New York's clocks, summer time included. CST and IST are left out as ambiguous.
_COMMON_NAMES = {
    "America/New_York": "ET, EST, EDT, Eastern, East Coast, NY, NYC, Boston, Washington DC, Montreal, 美东, 美東, 美国东部, 東部, Québec",
    "America/Chicago": "CT, CDT, Central",
    "America/Denver": "MT, MST, MDT, Mountain",
    "America/Los_Angeles": "PT, PST, PDT, Pacific, West Coast, LA, SF, California, Californie, San Francisco, Seattle, 美西, 美国西部, 太平洋, 加州, 旧金山",
    "America/Sao_Paulo": "BRT, Brazil, Brasília, Brésil, 巴西, ブラジル",
    "Europe/Madrid": "Spain, Spanish, Espagne, espagnole, 西班牙, スペイン",
    "Asia/Kolkata": "Delhi, New Delhi, Mumbai, Bangalore, Bengaluru, Indian",
    "Asia/Seoul": "KST, Korea, Korean",
    "Asia/Singapore": "SGT",
    "Asia/Hong_Kong": "HKT",
    "Australia/Sydney": "AEST, AEDT",
    "Europe/Berlin": "Germany, German, Allemagne, 德国, ドイツ",
    "Europe/Helsinki": "EET, EEST",
    "Asia/Shanghai": "Beijing, Pékin, 北京, 北京时间, 北京時間, Shenzhen, 深圳, China, Chinese, Chine, chinoise, 国内, 中国, 中國",
    "Asia/Tokyo": "JST, Osaka, 大阪, 日本時間, Japanese, japonaise",
    "Europe/London": "BST, UK, British, anglaise",
    "Europe/Paris": "CET, CEST, Central European, French, française",
    "UTC": "UTC, GMT, Z",
}
_SHARED_NAMES = {
    "cst": ("America/Chicago", "Asia/Shanghai"),
    "ist": ("Asia/Kolkata", "Europe/Dublin", "Asia/Jerusalem"),
    **dict.fromkeys(
        ("us", "usa", "american", "américaine", "美国", "美國", "米国", "アメリカ"),
        ("America/New_York", "America/Chicago", "America/Denver", "America/Los_Angeles"),
    ),
    **dict.fromkeys(("canada", "canadian", "canadienne", "加拿大", "カナダ"), ("America/Toronto", "America/Vancouver")),
    **dict.fromkeys(
        ("australia", "australian", "australienne", "澳洲", "澳大利亚", "オーストラリア"),
        ("Australia/Sydney", "Australia/Brisbane", "Australia/Adelaide", "Australia/Perth"),
    ),
}


def find_zone(name: str) -> str | None:
    """The IANA name of the zone, or None if it is unknown."""
    if len(name) > _LONGEST:
        return None
    typed = unicodedata.normalize("NFKC", name).lower().replace(" ", "").replace("\u2212", "-")
    if offset := _OFFSET.fullmatch(typed):
        return _at_offset(offset[1], int(offset[2]), int(offset[3] or 0))
    return _plain_names().get(_key(name)) or _local_names().get(_key(name))


def zones_called(name: str) -> tuple[str, ...]:
    """Every zone that the name may stand for."""
    return _SHARED_NAMES.get(name.lower()) or ((zone,) if (zone := find_zone(name)) else ())


def zone_in_answer(text: str) -> str | None:
    """The zone that answers "which time zone are you in?": "Paris", "I'm in Tokyo", "北京时间"."""
    name = _AROUND_AN_ANSWER.sub("", text.strip(" .!。！"))
    return find_zone(name) if name else None


def near_zones(name: str) -> list[str]:
    """Up to three zones that a name may have been meant for, the likeliest first."""
    names = _local_names() | _plain_names()
    city = name[:_LONGEST].rpartition("/")[2]
    matches = get_close_matches(_key(city), names, n=12, cutoff=0.7)
    return list(dict.fromkeys(names[match] for match in matches))[:3]


def _at_offset(sign: str, hours: int, minutes: int) -> str | None:
    if minutes:
        return _PART_HOURS.get(f"{sign}{hours}:{minutes}")
    # The Etc zones count westwards, so their sign is the opposite of the usual one.
    zone = f"Etc/GMT{'-' if sign == '+' else '+'}{hours}" if hours else "UTC"
    return zone if zone in _zones() else None


def _key(name: str) -> str:
    """Return the name without case, accents, spaces or punctuation."""
    return "".join(
        filter(
            lambda character: character.isalnum() or character == "+", unicodedata.normalize("NFKD", name).casefold()
        )
    )


@cache
def _zones() -> frozenset[str]:
    return frozenset(available_timezones() - {"localtime", "Factory"})


@cache
def _plain_names() -> dict[str, str]:
    zones = sorted(_zones())
    # Later entries win, so that "Singapore" is Asia/Singapore rather than the old alias of that name.
    cities = {
        _key(zone.rpartition("/")[2]): zone for zone in reversed(zones) if "/" in zone and not zone.startswith("Etc/")
    }
    common = {_key(name): zone for zone, names in _COMMON_NAMES.items() for name in names.split(", ")}
    return {_key(zone): zone for zone in zones} | cities | common


@cache
def _local_names() -> dict[str, str]:
    locales = [Locale.parse(code) for code in (*packs.codes, "zh_Hant")]
    return {_key(name): zone for locale in locales for name, zone in _names_in(locale) if zone in _zones()}


def _names_in(locale: Locale) -> Iterator[tuple[str, str]]:
    """Cities, and countries that have a single zone."""
    for country, zones in get_global("territory_zones").items():
        if len(zones) == 1 and country in locale.territories:
            yield locale.territories[country], zones[0]
    for zone, names in locale.time_zones.items():
        if "city" in names:
            yield names["city"], zone
