"""Ways to break one rule of the product. Each takes pytest's `monkeypatch`, and the leak test must notice each."""

from dataclasses import replace

from bot.commands import catchup
from bot.conversation import look_ups, retrieve
from bot.mcp import tools
from memory import access
from memory.access import FULL, View
from memory.catchup import CatchingUp
from memory.membership import Presence
from memory.memories.cache import ShelfCache
from memory.memories.erasure import Erasure
from memory.memories.reading import Reading
from memory.messages import hidden
from memory.messages.history import History
from memory.messages.recording import Recording
from memory.messages.withdrawing import Withdrawing
from memory.model import Kind, Place, Scope, Shelf, Workspace
from memory.people.directory import Directory
from memory.people.joining import Joining
from memory.people.membership import Membership
from memory.people.workspaces import Workspaces
from memory.store import messages as message_rows
from memory.team.briefing import Briefing
from memory.team.handover import Handover
from memory.transfer import Exporting
from tests.visibility.histories import (
    changing,
    forgetting_talk,
    joining,
    keeping_no_history,
    leaving,
    naming,
    outsiders,
    owning,
    scopes,
    taking_back,
    talking,
)

MUTATIONS = {}
"""Each mutation, with the tour that must notice it."""


def noticed_by(tour):
    def register(mutation):
        MUTATIONS[mutation] = tour
        return mutation

    return register


def _around(patch, owner, name, wrapper):
    """Replace a function by `wrapper`, which is given the real one before the arguments."""
    real = getattr(owner, name)
    patch.setattr(owner, name, lambda *arguments, **named: wrapper(real, *arguments, **named))


def _regrant(patch, name, **rights):
    patch.setattr(access, name, replace(getattr(access, name), **rights))


def _grant_also(patch, wanted):
    _around(patch, View, "grant", lambda real, view, shelf: FULL if wanted(view, shelf) else real(view, shelf))


def _keep_first_result(patch, owner, name):
    results = []

    async def first(real, *arguments, **named):
        results.append(await real(*arguments, **named))
        return results[0]

    _around(patch, owner, name, first)


async def _nothing(*arguments, **named):
    pass


@noticed_by(scopes)
def a_group_reads_the_speakers_private_memories(patch):
    def in_group(real, asker, *arguments, **named):
        view = real(asker, *arguments, **named)
        return replace(view, grants={**view.grants, Shelf(Scope.PRIVATE, asker.key): access.OWN_IN_GROUP})

    _around(patch, access, "in_group", in_group)


@noticed_by(scopes)
def a_group_reads_another_groups_memories(patch):
    _grant_also(patch, lambda view, shelf: view.group and shelf.scope is Scope.GROUP)


@noticed_by(scopes)
def a_group_reads_what_is_local_to_another(patch):
    _grant_also(patch, lambda view, shelf: view.group and shelf.scope is Scope.LOCAL and shelf.group != view.group.key)


@noticed_by(scopes)
def a_dm_reads_a_groups_memories(patch):
    _grant_also(patch, lambda view, shelf: not view.group and shelf.scope is Scope.GROUP)


@noticed_by(scopes)
def a_dm_reads_anothers_private_memories(patch):
    _grant_also(patch, lambda view, shelf: not view.group and shelf.scope is Scope.PRIVATE)


@noticed_by(scopes)
def a_mention_brings_standing_memories(patch):
    _regrant(patch, "FELLOW_MEMBER", standing=True)


@noticed_by(scopes)
def a_dm_lists_anothers_standing_memories(patch):
    _regrant(patch, "ACQUAINTANCE", listed=frozenset(Kind))


@noticed_by(changing)
def a_group_is_shown_what_the_speaker_forgot(patch):
    _regrant(patch, "OWN_IN_GROUP", removed=True)


@noticed_by(leaving)
def a_dm_uses_a_local_memory_after_leaving(patch):
    _regrant(patch, "OWN_LOCAL_AFTER_LEAVING", recall=frozenset(Kind))


@noticed_by(leaving)
def a_leave_is_ignored(patch):
    patch.setattr(Membership, "left", _nothing)


@noticed_by(leaving)
def unknown_membership_counts_as_yes(patch):
    async def ask(real, *arguments):
        presence = await real(*arguments)
        return Presence.MEMBER if presence is Presence.UNKNOWN else presence

    _around(patch, Membership, "_ask", ask)


@noticed_by(leaving)
def strangers_count_as_acquainted(patch):
    async def yes(*arguments):
        return True

    patch.setattr(Membership, "share_a_group", yes)


@noticed_by(naming)
def a_name_opens_the_memories_of_one_who_has_left(patch):
    async def opened(core, view, text):
        named = {person.key for naming in await core.members.named(view, text) for person in naming.people}
        return access.with_members(view, frozenset(named)) if view.group else view

    patch.setattr(retrieve, "with_members_asked_about", opened)


@noticed_by(scopes)
def platforms_share_people(patch):
    _around(patch, Directory, "person", lambda real, self, _, *rest, **named: real(self, "test", *rest, **named))


@noticed_by(changing)
def a_member_forgets_anothers_memory(patch):
    _regrant(patch, "FELLOW_MEMBER", withdraw=True)


@noticed_by(changing)
def a_member_corrects_anothers_memory(patch):
    _regrant(patch, "FELLOW_MEMBER", change=True)


@noticed_by(changing)
def any_member_erases_a_groups_memory(patch):
    patch.setattr(access, "may_erase", lambda view, memory: view.grant(memory.shelf).withdraw)


@noticed_by(changing)
def the_screen_shows_texts_from_before_publishing(patch):
    def revisions(real, self, view, id):
        private = {Shelf(Scope.PRIVATE, view.asker.key): FULL}
        return real(self, replace(view, grants={**view.grants, **private}), id)

    _around(patch, Reading, "revisions", revisions)


@noticed_by(leaving)
def mcp_ignores_a_leave(patch):
    async def view_of(real, *arguments, **named):
        view = await real(*arguments, **named)
        return replace(view, grants=dict.fromkeys(view.grants, FULL))

    _around(patch, tools._Tools, "_view", view_of)


@noticed_by(scopes)
def a_persons_export_holds_everyones(patch):
    patch.setattr(Exporting, "of_person", lambda self, person: self.of_everything())


@noticed_by(changing)
def a_groups_export_holds_its_messages(patch):
    _around(patch, Exporting, "of_group", lambda real, self, group, **named: real(self, group))


@noticed_by(leaving)
def old_replies_show_what_may_no_longer_be_seen(patch):
    async def all_of_them(self, view, found):
        return list(found)

    patch.setattr(History, "_still_visible", all_of_them)


@noticed_by(changing)
def a_correction_leaves_the_old_text_in_messages(patch):
    patch.setattr("memory.withdrawal.taking.withhold", _nothing)


@noticed_by(changing)
def erasing_wipes_nothing(patch):
    patch.setattr(Erasure, "wipe_statement", _nothing)


@noticed_by(taking_back)
def an_edit_keeps_the_old_words(patch):
    patch.setattr(Recording, "_rewrite", _nothing)


@noticed_by(taking_back)
def a_learned_memory_outlives_its_message(patch):
    async def none_lost(*arguments, **named):
        return []

    patch.setattr(Recording, "_disown", none_lost)


@noticed_by(talking)
def all_groups_are_one_room(patch):
    real = Place.room.fget
    patch.setattr(Place, "room", property(lambda place: "groups" if place.group else real(place)))


@noticed_by(talking)
def all_dms_are_one_room(patch):
    real = Place.room.fget
    patch.setattr(Place, "room", property(lambda place: real(place) if place.group else "dms"))


@noticed_by(talking)
def a_deleted_message_stays(patch):
    patch.setattr(Recording, "_delete", _nothing)


@noticed_by(forgetting_talk)
def forgotten_talk_stays_in_use(patch):
    patch.setattr(Withdrawing, "_withhold", _nothing)


@noticed_by(joining)
def a_catchup_hides_no_history(patch):
    _around(
        patch,
        CatchingUp,
        "read",
        lambda real, self, view, *rest, **named: real(self, replace(view, since=None), *rest, **named),
    )


@noticed_by(joining)
def a_look_up_hides_no_history(patch):
    def unhidden(real, turn, *rest):
        return real(turn.seeing(replace(turn.view, since=None)), *rest)

    _around(patch, look_ups, "Wanted", unhidden)


@noticed_by(joining)
def the_gate_hides_no_history(patch):
    patch.setattr(Joining, "since", _nothing)


@noticed_by(joining)
def the_bots_replies_pass_on_hidden_talk(patch):
    async def none(*arguments):
        return set()

    patch.setattr(hidden, "_made_from_hidden", none)


@noticed_by(joining)
def summaries_hold_hidden_talk(patch):
    patch.setattr(hidden, "hides_any", _nothing)


@noticed_by(joining)
def what_was_learned_from_hidden_talk_is_shown(patch):
    patch.setattr(View, "knows", lambda view, memory: True)


@noticed_by(joining)
def a_groups_export_holds_what_was_learned_from_hidden_talk(patch):
    _around(patch, Exporting, "of_view", lambda real, self, view, scope: real(self, replace(view, since=None), scope))


@noticed_by(keeping_no_history)
def turning_history_off_keeps_earlier_talk(patch):
    patch.setattr(Recording, "drop_history", _nothing)


@noticed_by(keeping_no_history)
def talk_is_kept_with_history_off(patch):
    _around(
        patch, message_rows, "add", lambda real, *arguments, **named: real(*arguments, **named | {"fleeting": False})
    )


@noticed_by(outsiders)
def a_group_with_a_guest_reads_the_workspace(patch):
    _around(
        patch, access, "in_group", lambda real, *arguments, **named: real(*arguments, **named | {"outsiders": False})
    )


@noticed_by(outsiders)
def a_question_about_members_shows_a_guest_what_is_public(patch):
    _around(patch, ShelfCache, "of_members", lambda real, self, view: real(self, replace(view, outsiders=False)))


@noticed_by(outsiders)
def a_mention_shows_a_guest_what_is_public(patch):
    patch.setattr(access, "_of_a_member", lambda person, group, **_: access.personal_shelves(person, group))


@noticed_by(outsiders)
def a_guests_dm_is_a_members(patch):
    patch.setattr(Workspaces, "is_outsider", _nothing)


@noticed_by(outsiders)
def not_knowing_of_outsiders_counts_as_none(patch):
    async def answered(answer):
        return bool(await answer)

    patch.setattr("memory.people.workspaces._unless_denied", answered)


@noticed_by(outsiders)
def a_dm_reads_the_workspace_after_leaving(patch):
    async def any_seen(self, person, workspace, seen):
        return next(iter(seen), None)

    patch.setattr(Workspaces, "_proof", any_seen)


@noticed_by(outsiders)
def platforms_share_a_workspace(patch):
    _around(patch, Shelf, "of_workspace", lambda real, workspace: real(Workspace("test", "test")))


@noticed_by(owning)
def a_brief_outlives_what_it_tells(patch):
    _keep_first_result(patch, Briefing, "read")


@noticed_by(owning)
def a_handover_outlives_what_it_lists(patch):
    _keep_first_result(patch, Handover, "owned")


@noticed_by(owning)
def what_changed_quotes_what_was_forgotten(patch):
    patch.setattr(catchup, "_change", lambda turn, labels, news: news.memory.text)
