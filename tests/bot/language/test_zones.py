import pytest

from bot.language.zones import find_zone, near_zones


@pytest.mark.parametrize(
    ("name", "zone"),
    [
        ("asia/TOKYO", "Asia/Tokyo"),
        (" new york ", "America/New_York"),
        ("São Paulo", "America/Sao_Paulo"),
        ("singapore", "Asia/Singapore"),
        ("東京", "Asia/Tokyo"),
        ("北京", "Asia/Shanghai"),
        ("倫敦", "Europe/London"),
        ("パリ", "Europe/Paris"),
        ("Londres", "Europe/London"),
        ("France", "Europe/Paris"),
        ("EST", "America/New_York"),
        ("utc", "UTC"),
        ("UTC+8", "Etc/GMT-8"),
        ("ＧＭＴ－０５：００", "Etc/GMT+5"),
        ("Etc/GMT-8", "Etc/GMT-8"),
        ("+5:30", "Asia/Kolkata"),
        ("UTC+0", "UTC"),
    ],
)
def test_a_zone_is_found_by_the_names_people_use(name, zone):
    assert find_zone(name) == zone


@pytest.mark.parametrize("name", ["", "Mars/Olympus", "UTC+15", "UTC+8:10", "../UTC/x", "localtime", "\0", "x" * 9000])
def test_anything_else_is_unknown(name):
    assert find_zone(name) is None


@pytest.mark.parametrize(
    ("name", "zone"),
    [
        ("Asia/Tokio", "Asia/Tokyo"),
        ("Europe/Pariss", "Europe/Paris"),
        ("Asia/Berlin", "Europe/Berlin"),
        ("los angelos", "America/Los_Angeles"),
    ],
)
def test_a_slip_suggests_what_was_meant(name, zone):
    suggestions = near_zones(name)
    assert suggestions[0] == zone
    assert len(set(suggestions)) == len(suggestions) <= 3


def test_nonsense_suggests_nothing():
    assert near_zones("qqqqxxxx") == []
