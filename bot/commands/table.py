"""The table of commands, from which the slash parser, help, a model's tools and the platforms' menus are made."""

from adapters import setup
from adapters.menu import Menu, MenuCommand
from bot.commands import (
    brief,
    catchup,
    correct,
    export,
    forget,
    handover,
    help,
    history,
    index,
    lists,
    move,
    options,
    persona,
    preferences,
    remember,
    restore,
    screen,
    search,
    tidy,
    token,
    undo,
)
from bot.commands.spec import CommandSpec, ToolSpec
from bot.language import slash
from bot.language.intents import Intent
from bot.language.wording import N_
from memory.model import Scope, State

COMMANDS: dict[Intent, CommandSpec] = {
    Intent.REMEMBER: CommandSpec(
        remember.remember,
        MenuCommand(setup.COMMANDS["remember"], options.REMEMBER),
        N_("save something"),
        "[scope:S] [kind:K] [type:T] [from:D] [until:D] TEXT",
        slash.read_remember,
        tool=ToolSpec("They ask you to keep something in memory.", ("statement", "scope")),
    ),
    Intent.CORRECT: CommandSpec(
        correct.correct,
        MenuCommand(N_("Correct a memory"), options.CORRECT),
        N_("change what a memory says"),
        "TARGET => [kind:K] [type:T] [from:D] [until:D] [TEXT]",
        slash.read_correct,
        tool=ToolSpec(
            "They ask you to change what a memory says.",
            ("target", "statement"),
            N_("I take it that you want this memory changed."),
        ),
    ),
    Intent.FORGET: CommandSpec(
        forget.forget,
        MenuCommand(setup.COMMANDS["forget"], (options.TARGET,)),
        N_("stop using it"),
        "TARGET",
        slash.targeted,
        tool=ToolSpec(
            "They ask you to forget a memory.",
            ("target",),
            N_("I take it that you want this memory forgotten."),
            states=(State.ACTIVE, State.ARCHIVED),
        ),
        withdraws=True,
        takes_several=True,
    ),
    Intent.LIST: CommandSpec(
        lists.list_memories,
        MenuCommand(N_("List memories"), options.LIST),
        N_("see what I know"),
        "[scope:S] [@member] [WORDS]",
        slash.read_list,
        tool=ToolSpec("They ask for a list of memories. Not for an ordinary question.", ("about",)),
        read_only=True,
    ),
    Intent.CATCHUP: CommandSpec(
        catchup.catchup,
        MenuCommand(N_("Catch up on what you missed"), options.CATCHUP, stands_alone=True),
        N_("see what mattered while you were away"),
        "[PERIOD]",
        slash.with_text,
        read_only=True,
    ),
    Intent.SEARCH: CommandSpec(
        search.search,
        MenuCommand(N_("Search memories and messages"), options.SEARCH),
        N_("search memories and messages"),
        "WORDS",
        slash.with_required_text,
    ),
    Intent.BRIEF: CommandSpec(
        brief.brief,
        MenuCommand(N_("See what a newcomer should know")),
        N_("see the rules, the owners and what is coming up"),
        tool=ToolSpec("They are new to the group and ask what they should know, or ask who owns what."),
        read_only=True,
    ),
    Intent.HANDOVER: CommandSpec(
        handover.handover,
        MenuCommand(N_("List what a member owns, and give it to another"), options.HANDOVER, stands_alone=True),
        N_("list what they own, and give it to another"),
        "@member [@member]",
        slash.read_handover,
        tool=ToolSpec("They ask for all that one member owns, or for it to be handed to another.", ("member", "to")),
        read_only=True,  # It shows each change and asks, before it makes any.
    ),
    Intent.HISTORY: CommandSpec(
        history.history,
        MenuCommand(N_("Read what was said here before I came"), options.HISTORY, stands_alone=True),
        N_("have me read what was said before I came"),
        "[start|stop]",
        slash.one_of("start", "stop"),
        withdraws=lambda command: command.text == "stop",
        learns_first=False,
    ),
    Intent.MOVE: CommandSpec(
        move.move,
        MenuCommand(N_("Change where a memory is used"), options.MOVE),
        N_("change who can see it"),
        "TARGET scope:S",
        slash.read_move,
        tool=ToolSpec(
            "They ask you to change who sees a memory.",
            ("target", "scope"),
            N_("I take it that you want this memory no longer to be public."),
        ),
        withdraws=lambda command: command.scope not in (Scope.PUBLIC, Scope.GROUP, Scope.WORKSPACE),
        takes_several=True,
    ),
    Intent.REMOVED: CommandSpec(
        lists.removed,
        MenuCommand(N_("List what was forgotten")),
        N_("see what was forgotten"),
        read=slash.read_removed,
        tool=ToolSpec("They ask what has been forgotten."),
        read_only=True,
    ),
    Intent.RESTORE: CommandSpec(
        restore.restore,
        MenuCommand(N_("Bring a memory back"), options.RESTORE),
        N_("bring it back"),
        "TARGET [scope:S]",
        slash.read_restore,
        tool=ToolSpec(
            "They ask for a forgotten memory back.",
            ("target",),
            N_("I take it that you want this memory back in use."),
            always_confirm=True,
            states=(State.FORGOTTEN, State.ARCHIVED),
        ),
        takes_several=True,
    ),
    Intent.ARCHIVE: CommandSpec(
        forget.archive,
        MenuCommand(N_("Take a memory out of use, and keep it"), (options.TARGET,)),
        N_("keep it, out of use"),
        "TARGET",
        slash.targeted,
        tool=ToolSpec(
            "They ask you to archive a memory.", ("target",), N_("I take it that you want this memory archived.")
        ),
        withdraws=True,
        takes_several=True,
    ),
    Intent.ERASE: CommandSpec(
        forget.erase,
        MenuCommand(N_("Delete a memory for good"), (options.TARGET,)),
        N_("wipe it for good"),
        "TARGET | erase all",
        slash.read_erase,
        tool=ToolSpec(
            "They ask you to delete a memory for good.",
            ("target",),
            N_("I take it that you want this memory erased for good, which cannot be undone."),
            always_confirm=True,
            states=tuple(State),
        ),
        withdraws=True,
        other_menu={"erase-all": MenuCommand(N_("Delete everything of yours for good"), spelling="erase all")},
        takes_several=True,
        is_final=True,
    ),
    Intent.INDEX: CommandSpec(
        index.index,
        MenuCommand(N_("Show the index"), subcommands=options.INDEX),
        N_("arrange the index"),
        "[tidy] | index add WORDS | index move TARGET N | name TARGET => NAME [: HINT]",
        slash.read_index,
        tool=ToolSpec("They ask to see the index."),
        read_only=True,
        other_names={"name": slash.read_name},
        other_menu={"name": MenuCommand(N_("Rename an entry of the index"), options.NAME)},
    ),
    Intent.UNLIST: CommandSpec(
        index.unlist,
        MenuCommand(N_("Take a memory off the index"), (options.TARGET,)),
        N_("take it off the index"),
        "TARGET",
        slash.targeted,
        tool=ToolSpec(
            "They ask you to take a memory off the index.",
            ("target",),
            N_("I take it that you want this memory off the index."),
        ),
        withdraws=True,
        takes_several=True,
    ),
    Intent.TIDY: CommandSpec(
        tidy.tidy,
        MenuCommand(N_("Merge similar memories")),
        N_("merge similar memories"),
        tool=ToolSpec("They ask you to merge similar memories."),
    ),
    Intent.WHY: CommandSpec(
        lists.why,
        MenuCommand(N_("Show the memories behind the last reply")),
        N_("see what my last answer drew on"),
        tool=ToolSpec("They ask which memories your last reply used."),
        read_only=True,
        learns_first=False,
    ),
    Intent.UNDO: CommandSpec(
        undo.undo,
        MenuCommand(N_("Undo your last change")),
        N_("take back your last change"),
        tool=ToolSpec(
            "They ask you to undo their last change to memory.",
            (),
            N_("I take it that you want your last change undone."),
        ),
        withdraws=True,
    ),
    Intent.NEW: CommandSpec(
        preferences.new_topic,
        MenuCommand(N_("Start a new topic")),
        N_("start a new topic"),
        tool=ToolSpec("They ask to start a new topic.", (), N_("I take it that you want to start a new topic.")),
        learns_first=False,
    ),
    Intent.PERSONA: CommandSpec(
        persona.persona,
        MenuCommand(N_("Show or switch the persona"), options.PERSONA),
        N_("choose whom you talk to in your DM"),
        "[NAME]",
        slash.with_text,
        learns_first=False,
    ),
    Intent.SET: CommandSpec(
        preferences.set_preference,
        MenuCommand(N_("Show or change your settings"), options.SET),
        N_("see or change your settings"),
        "[language|gender|timezone|learning|history|sharing VALUE]",
        slash.read_set,
        withdraws=lambda command: preferences.SWITCH.get(command.text.strip().casefold()) is False,
        learns_first=False,
    ),
    Intent.EXPORT: CommandSpec(
        export.export,
        MenuCommand(N_("Get your memories as a file"), options.EXPORT),
        N_("get your memories as a file"),
        "[json|markdown|csv] [scope:workspace]",
        slash.read_export,
    ),
    Intent.SCREEN: CommandSpec(
        screen.screen, MenuCommand(N_("Get a link to the Memory screen")), N_("see and edit them in a browser")
    ),
    Intent.TOKEN: CommandSpec(
        token.token,
        MenuCommand(N_("Get an access token for other apps"), options.TOKEN),
        N_("reach them from your editor"),
        "[revoke]",
        slash.one_of("revoke"),
        withdraws=lambda command: command.text == "revoke",
    ),
    Intent.HELP: CommandSpec(
        lambda turn, request: help.help(turn, request, COMMANDS),
        MenuCommand(N_("Show what I can do"), options.HELP),
        read=slash.read_help,
        learns_first=False,
        other_names={"": slash.bare, "start": slash.welcome},
    ),
}

_SUBCOMMANDS = {
    name: entry
    for intent, spec in COMMANDS.items()
    for name, entry in {intent.value: spec.menu, **spec.other_menu}.items()
}
MENU: Menu = {
    name: _SUBCOMMANDS.get(name) or MenuCommand(label, subcommands=_SUBCOMMANDS)
    for name, label in setup.COMMANDS.items()
}
