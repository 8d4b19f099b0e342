"""The grammar, on the model-labelled messages in `commands/`."""

import re
from dataclasses import asdict
from pathlib import Path

import pytest

from bot.language import packs
from bot.language.grammar import understand
from bot.language.grammar.commands import matches
from bot.language.grammar.message import read_message
from bot.language.grammar.vocabulary import Gist, vocabularies
from bot.language.intents import Command, Intent

CASES = Path(__file__).with_name("commands")


def fields(command):
    flat = asdict(command)
    return flat.pop("target") | flat


def read_case(line):
    """The message, and every field that its command must have. Those not named keep their defaults."""
    intent, marked, named = (part.strip() for part in [*line.replace("\\n", "\n").split("|"), ""][:3])
    expected = fields(Command(Intent(intent)))
    for name, pattern in ("text", r"\[\[(.*)\]\]"), ("words", r"\(\((.*)\)\)"):
        if span := re.search(pattern, marked, re.DOTALL):
            expected[name] = span[1]
    for name, _, value in (field.partition("=") for field in named.split()):
        expected[name] = int(value) if name in ("number", "position") else value or True
    return re.sub(r"\[\[|\]\]|\(\(|\)\)", "", marked), expected


def lines(language):
    return [line for line in (CASES / f"{language}.txt").read_text("utf-8").splitlines() if not line.startswith("#")]


def occurs(form, text):
    return all(pattern().search(text) for pattern in (form.signs if isinstance(form, Gist) else [form.pattern]))


@pytest.mark.parametrize("language", packs.codes)
def test_messages_give_their_commands(language):
    wrong = {}
    for message, expected in map(read_case, lines(language)):
        found = fields(understand(message))
        if found != expected:
            wrong[message] = {name: (found[name], value) for name, value in expected.items() if found[name] != value}
    assert wrong == {}


@pytest.mark.parametrize("vocabulary", vocabularies(), ids=packs.codes)
def test_each_example_is_read_by_its_own_form(vocabulary):
    def is_read(rule, form):
        if rule.fields.get("tentative"):
            return form in [match.form for match in matches(form.example, tentative=True)]
        return [match.form for match in matches(form.example)][:1] == [form]

    assert [form.example for rule in vocabulary.rules for form in rule.forms if not is_read(rule, form)] == []


@pytest.mark.parametrize("vocabulary", vocabularies(), ids=packs.codes)
def test_keywords_turn_away_most_forms_and_none_that_fits(vocabulary):
    forms = [form for rule in vocabulary.rules for form in rule.forms]
    texts = [read_message(read_case(line)[0]).text for line in lines(vocabulary.language)]
    tried = 0
    for text in texts:
        kept = [form for _, form in vocabulary.candidates(text)]
        assert [form for form in forms if form not in kept and occurs(form, text)] == [], text
        tried += len(kept)
    assert tried < len(texts) * len(forms) / 4


@pytest.mark.parametrize("vocabulary", vocabularies(), ids=packs.codes)
def test_no_condition_holds_of_an_empty_message(vocabulary):
    """This also compiles them all, which otherwise waits for a message that needs one."""
    conditions = [condition() for rule in vocabulary.rules for condition in (rule.needs, rule.unless) if condition]
    assert [condition.pattern for condition in conditions if condition.search("")] == []
