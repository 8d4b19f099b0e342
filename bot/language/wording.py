"""The bot's own words. They are written in English in the source, and translated by each locale's Babel catalog."""

import functools
from collections.abc import Callable, Iterable
from datetime import date
from gettext import c2py
from typing import Literal, NamedTuple

from babel import Locale, dates, lists, numbers
from babel.messages.pofile import read_po

from bot.language import packs

SOURCE_LOCALE = "en"
_CATALOGS = {file.stem: file for file in packs.root.glob("*/*.po")}
LOCALES = tuple(sorted({SOURCE_LOCALE, *_CATALOGS}))

_TRADITIONAL = {"hant", "tw", "hk", "mo"}


def N_(text: str) -> str:  # noqa: N802 (gettext's name for it)
    """Mark text for the catalogs where it is written, to be translated where it is used."""
    return text


def find_locale(name: str | None) -> str | None:
    """Our locale for a tag such as `fr-CA` or `zh-TW`, or for a language's name such as `Japanese` or `日本語`."""
    language, *rest = (name or "").strip().casefold().replace("-", "_").split("_")
    if language == "zh":
        return "zh_Hant" if _TRADITIONAL.intersection(rest) else "zh_Hans"
    return language if language in LOCALES else _locales_by_name().get(language) if language else None


@functools.cache
def _locales_by_name() -> dict[str, str]:
    names = {}
    for locale in reversed(LOCALES):
        for spoken in map(Locale.parse, LOCALES):
            for tag in (locale, locale.partition("_")[0]):
                names[spoken.languages.get(tag, tag).casefold()] = locale
    return names


class _Catalog(NamedTuple):
    texts: dict[str, tuple[str, ...]]
    """Each English text's forms."""
    form: Callable[[int], int]
    """Which form suits a count."""


def _read_catalog(locale: str) -> _Catalog:
    if locale not in _CATALOGS:
        return _Catalog({}, c2py("n != 1"))
    with _CATALOGS[locale].open("rb") as stream:
        catalog = read_po(stream, locale)
    texts = {}
    for message in catalog:
        forms = (message.string,) if isinstance(message.string, str) else tuple(message.string or ())
        if message.id and forms and all(forms) and not message.fuzzy:
            texts[message.id if isinstance(message.id, str) else message.id[0]] = forms
    return _Catalog(texts, c2py(catalog.plural_expr))


@functools.lru_cache(maxsize=1024)
def _day(day: date, locale: str) -> str:
    return dates.format_date(day, "medium", locale)


@functools.lru_cache(maxsize=1024)
def _weekday_and_day(day: date, locale: str) -> str:
    return dates.format_skeleton("yMMMEd", day, locale=locale)


class Wording:
    """Call it with English text and the values for its `{fields}`. Values are never read as templates."""

    def __init__(self, locale: str) -> None:
        self.locale = locale
        self.language = locale.partition("_")[0]
        self._babel = Locale.parse(locale)

    @functools.cached_property
    def _catalog(self) -> _Catalog:
        """Read when a text is first translated. Dates and numbers do without it."""
        return _read_catalog(self.locale)

    def __call__(self, text: str, /, **values: object) -> str:
        return self._fill(self._catalog.texts.get(text, (text,))[0], values)

    def plural(self, one: str, many: str, count: int, /, **values: object) -> str:
        """The form that suits `count`, which is also the value of `{count}`."""
        forms = self._catalog.texts.get(one)
        text = forms[self._catalog.form(count)] if forms else one if count == 1 else many
        return self._fill(text, values | {"count": count})

    def day(self, day: date) -> str:
        return _day(day, self.locale)

    def weekday_and_day(self, day: date) -> str:
        return _weekday_and_day(day, self.locale)

    def listing(self, items: Iterable[str], style: Literal["standard", "or"] = "standard") -> str:
        return lists.format_list(list(items), style, self._babel)

    def _fill(self, template: str, values: dict[str, object]) -> str:
        for name, value in values.items():
            if type(value) is int:
                values[name] = numbers.format_decimal(value, locale=self._babel)
        return template.format_map(values) if values else template


@functools.cache
def wording(locale: str) -> Wording:
    return Wording(locale)
