"""The translations: complete, safe to fill in, and true about what can be said to the bot."""

import re
from string import Formatter

import pytest

from adapters.discord.commands import MAX_LABEL, definitions
from bot.commands.table import MENU
from bot.language.answers import read_answer
from bot.language.dates import Conventions
from bot.language.grammar import catchup, understand
from bot.language.intents import Choice, Intent, Selection
from bot.language.wording import LOCALES, SOURCE_LOCALE, wording
from memory.model import Scope
from scripts import catalogs
from scripts.catalogs import forms
from tests.support.chat import START

translated = pytest.mark.parametrize("locale", catalogs.CATALOGS)
spoken = pytest.mark.parametrize("locale", LOCALES)

QUOTED = re.compile(r"[“«「]\s*(.+?)\s*[”»」]")
LITERAL = re.compile(r"(?<=“)/[^”]+|/memory [^“”]+ => …|/memory|\b[a-z]+:[\w-]+")
PROSE = re.compile(r"(?<![{#\w])[A-Za-z][a-z]{3,} [a-z]+ [a-z]+")
SCRIPTS = {  # What each sentence of a language has, and what none has.
    "fr": ("[a-z]", "[ぁ-ヺ一-鿿]"),
    "ja": ("[ぁ-ヺ一-鿿]", "[à-öø-ÿ«»]"),
    "zh": ("[一-鿿]", "[ぁ-ヺà-öø-ÿ«»]"),
}
DISCORD_COMMAND_SIZE = 8000

BUTTONS = {
    "Replace": Choice.REPLACE,
    "Keep both": Choice.KEEP_BOTH,
    "Save it anyway": Choice.ANYWAY,
    "Yes": Choice.YES,
    "No": Choice.NO,
    "This group only": Choice.GROUP_ONLY,
    "Next page": Choice.MORE,
    "Undo": Intent.UNDO,
}
SUGGESTIONS = {  # What each quotation in the English text stands for.
    "replace": Choice.REPLACE,
    "keep both": Choice.KEEP_BOTH,
    "save it anyway": Choice.ANYWAY,
    "yes": Choice.YES,
    "no": Choice.NO,
    "this group only": Choice.GROUP_ONLY,
    "1 and 3": Selection((1, 3)),
    "all of them": Selection(),
    "more": Choice.MORE,
    "Undo": Intent.UNDO,
    "tidy": Intent.TIDY,
    "help": Intent.HELP,
    **dict.fromkeys(["yesterday", "last week", "3 days"], "period"),
    "thread": "thread",
    "forget…": Intent.FORGET,
    "remember that…": Intent.REMEMBER,
    "remember that the standup is at 9:30": Intent.REMEMBER,
    "remember this for the atlas group: …": Intent.REMEMBER,
}
FILLINGS = {  # A subject and a statement, to say in place of "…".
    "en": (" the wiki", " the wiki runs on Outline"),
    "fr": (" le wiki", " le wiki tourne sur Outline"),
    "ja": ("朝会", "朝会は9時から"),
    "zh_Hans": ("周报", "周报周四发"),
    "zh_Hant": ("週報", "週報週四寄出"),
}


@pytest.fixture(scope="module")
def english():
    return catalogs.extract()


def translations(locale):
    """Each translated form, with the English that it stands for."""
    messages = [message for message in catalogs.read(locale) if message.id]
    return [(forms(message.id)[-1], text) for message in messages for text in forms(message.string) if text]


def fields(text):
    return {tuple(field) for _, *field in Formatter().parse(text) if field[0] is not None}


def suggested(text):
    """Quoted words to say, as opposed to quoted values and commands."""
    return [words for words in QUOTED.findall(text) if not words.startswith(("{", "/", "omoide "))]


def heard(words, meant, locale):
    if isinstance(meant, Choice | Selection):
        return read_answer(words, picking=isinstance(meant, Selection))
    if meant in ("period", "thread"):
        return (
            "thread"
            if catchup.names("thread", words)
            else catchup.period(words, START, "UTC", Conventions()) and "period"
        )
    subject, statement = FILLINGS[locale]
    return understand(words.replace("…", statement if meant is Intent.REMEMBER else subject)).intent


def test_every_locale_but_english_has_a_catalog():
    assert {SOURCE_LOCALE, *catalogs.CATALOGS} == set(LOCALES) == set(FILLINGS)


def test_text_is_found_however_it_is_marked(english):
    files = {file for message in english for file, _ in message.locations}
    assert {
        "adapters/setup.py",
        "bot/pipeline/greeting.py",
        "bot/commands/tidy.py",
        "bot/web/templates/place.html",
    } <= files


@translated
def test_a_catalog_is_in_step_with_the_source(locale, english):
    held = {forms(message.id) for message in catalogs.read(locale) if message.id}
    assert held == {forms(message.id) for message in english if message.id}, "run `make catalogs`"


@translated
def test_a_catalog_is_complete(locale):
    assert [message.id for message in catalogs.untranslated(catalogs.read(locale))] == []


@translated
def test_a_translation_has_the_fields_of_its_source(locale):
    assert [text for source, text in translations(locale) if fields(text) != fields(source)] == []


@translated
def test_slash_forms_and_options_stay_in_english(locale):
    lost = [
        (form, text) for source, text in translations(locale) for form in LITERAL.findall(source) if form not in text
    ]
    assert lost == []


@spoken
def test_suggested_words_are_understood(locale, english):
    t, misheard = wording(locale), []
    for message in english:
        source = forms(message.id)[0]
        if not (meanings := [SUGGESTIONS[words] for words in suggested(source)]):
            continue
        for text in [t.plural(*message.id, count) for count in (1, 2)] if message.pluralizable else [t(source)]:
            offered = zip(suggested(text), meanings, strict=True)
            misheard += [words for words, meant in offered if heard(words, meant, locale) != meant]
    assert misheard == []


@spoken
def test_a_buttons_label_can_be_typed_instead(locale):
    assert {label: heard(wording(locale)(label), meant, locale) for label, meant in BUTTONS.items()} == BUTTONS


@spoken
def test_the_suggested_way_to_name_a_group_names_it(locale, english):
    (source,) = (message.id for message in english if "the atlas group" in message.id)
    (words,) = suggested(wording(locale)(source))
    command = understand(words.replace("…", FILLINGS[locale][1]))
    assert (command.scope, command.group) == (Scope.LOCAL, "atlas")


def test_french_punctuation_never_starts_a_line():
    assert [text for _, text in translations("fr") if re.search(r" [:;?!»]|« |['“”]", text)] == []


def test_the_commands_fit_discords_limits():
    def localized(label):
        texts = {locale: wording(locale)(label) for locale in catalogs.CATALOGS}
        assert max(map(len, texts.values())) <= MAX_LABEL, label
        return texts

    def size(part):
        """Discord counts the longest translation of each field."""
        texts = (
            [part.get(key, ""), *part.get(f"{key}_localizations", {}).values()]
            for key in ("name", "description", "value")
        )
        inner = part.get("options", []) + part.get("choices", [])
        return sum(max(map(len, each)) for each in texts) + sum(map(size, inner))

    assert max(map(size, definitions(MENU, localized))) <= DISCORD_COMMAND_SIZE


@translated
def test_a_translation_is_in_the_script_of_its_language(locale):
    own, alien = SCRIPTS[locale[:2]]
    prose = [text for source, text in translations(locale) if PROSE.search(LITERAL.sub("", source))]

    assert [text for text in prose if not re.search(own, text)] == []
    assert [text for _, text in translations(locale) if re.search(alien, text)] == []
