"""Registers the host's menu as Discord's slash commands, and turns an invocation back into text."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from discord import AppCommandOptionType as Type
from discord import AppCommandType, Locale

from adapters.menu import Menu, MenuCommand, MenuOption
from adapters.setup import REMEMBER_THIS

Json = dict[str, Any]
Translations = Callable[[str], dict[str, str]]

MAX_LABEL = 100
# In servers and the bot's DM. Installed for a person, the commands would follow them to servers without the bot.
_OFFERED = {"type": 1, "contexts": [0, 1], "integration_types": [0]}
_LOCALES = {locale.value: locale.value for locale in Locale} | {"zh_Hans": "zh-CN", "zh_Hant": "zh-TW"}


def slash_text(data: Mapping[str, Any], menu: Menu) -> str:
    """Return the text that an invocation stands for. Raises `KeyError` if it is not in the menu."""
    return "/" + " ".join(filter(None, _spell(data, _fitted(menu))))


def _fitted(menu: Menu) -> Menu:
    """Move subcommands that stand alone to the top. Discord refuses the whole menu if one command has over 25."""
    fitted = {}
    for name, command in menu.items():
        alone = {key: each for key, each in command.subcommands.items() if each.stands_alone}
        fitted[name] = replace(
            command, subcommands={key: each for key, each in command.subcommands.items() if key not in alone}
        )
        fitted |= {key: replace(each, spelling=f"{name} {each.spelling or key}") for key, each in alone.items()}
    return fitted


def _spell(data: Mapping[str, Any], menu: Menu) -> list[str]:
    command = menu[data["name"]]
    head = data["name"] if command.spelling is None else command.spelling
    if command.subcommands:
        return [head, *_spell(data["options"][0], command.subcommands)]
    given = {option["name"]: option["value"] for option in data.get("options", ())}
    return [head, *(option.spelling.format(given[option.name]) for option in command.options if option.name in given)]


def being_typed(data: Mapping[str, Any]) -> str:
    """Return the text typed so far in the option that is being completed."""
    return str(data["value"]) if data.get("focused") else "".join(map(being_typed, data.get("options", ())))


def definitions(menu: Menu, translations: Translations) -> list[Json]:
    """Return the commands as Discord registers them. A slash command's name stays English, as elsewhere."""
    slash = [_command(name, command, translations) | _OFFERED for name, command in _fitted(menu).items()]
    return [*slash, _OFFERED | {"type": AppCommandType.message.value} | _localized("name", REMEMBER_THIS, translations)]


def _command(name: str, command: MenuCommand, translations: Translations) -> Json:
    required_first = sorted(command.options, key=lambda option: not option.required)
    return {
        "name": name,
        "type": (Type.subcommand_group if command.subcommands else Type.subcommand).value,
        **_localized("description", command.description, translations),
        "options": [_command(*sub, translations) for sub in command.subcommands.items()]
        + [_option(option, translations) for option in required_first],
    }


def _option(option: MenuOption, translations: Translations) -> Json:
    defined: Json = {"name": option.name, "type": Type[option.type].value, "required": option.required}
    defined |= _localized("description", option.description, translations)
    if option.choices:
        choices = option.choices.items()
        defined["choices"] = [{"value": value, **_localized("name", label, translations)} for value, label in choices]
    if option.autocomplete:
        defined["autocomplete"] = True
    if option.type == "integer":
        defined["min_value"] = 1
    return defined


def _localized(key: str, label: str, translations: Translations) -> Json:
    known = {_LOCALES[tag]: text[:MAX_LABEL] for tag, text in translations(label).items() if tag in _LOCALES and text}
    return {key: label, f"{key}_localizations": known}
