"""The people and groups that an import refers to. It adds those that are new, and renames nobody."""

from dataclasses import asdict, replace
from itertools import count

from memory.model import Group, Person, Preferences, Scope, Shelf, Workspace
from memory.people.directory import Directory
from memory.transfer.records import Content, GroupRecord, PersonRecord


class Register:
    """Resolves an import's people and groups. In a dry run, new ones get negative keys, which match nothing."""

    def __init__(self, directory: Directory, *, dry_run: bool) -> None:
        self._directory = directory
        self._dry_run = dry_run
        self._stand_ins = count(-1, -1)
        self._about_people: dict[tuple[str, str], PersonRecord] = {}
        self._about_groups: dict[tuple[str, str], GroupRecord] = {}
        self._people: dict[tuple[str, str], Person] = {}
        self._groups: dict[tuple[str, str], Group] = {}
        self.new_people = 0
        self.new_groups = 0

    async def introduce(self, record: PersonRecord | GroupRecord, *, needed: bool) -> None:
        """Say what to call someone. Unless they are `needed`, they are stored only once something refers to them."""
        if isinstance(record, PersonRecord):
            self._about_people.setdefault((record.platform, record.id), record)
        else:
            self._about_groups.setdefault((record.platform, record.id), record)
        if needed:
            await (self.person if isinstance(record, PersonRecord) else self.group)(record.platform, record.id)

    async def person(self, platform: str, id: str) -> Person:
        if (platform, id) not in self._people:
            found = await self._directory.find_person(platform, id)
            about = self._about_people.get((platform, id), PersonRecord(platform, id))
            self._people[platform, id] = found or await self._add_person(about)
        return self._people[platform, id]

    async def mentioned(self, platform: str, id: str) -> None:
        """Keep the imported names of mentioned people, since a reply shows a mention as a name."""
        if (platform, id) in self._about_people:
            await self.person(platform, id)

    async def group(self, platform: str, id: str) -> Group:
        if (platform, id) not in self._groups:
            found = await self._directory.find_group(platform, id)
            about = self._about_groups.get((platform, id), GroupRecord(platform, id))
            self._groups[platform, id] = found or await self._add_group(about)
        return self._groups[platform, id]

    async def person_key(self, platform: str, id: str | None) -> int | None:
        return (await self.person(platform, id)).key if id else None

    async def group_key(self, platform: str, id: str | None) -> int | None:
        return (await self.group(platform, id)).key if id else None

    async def shelf(self, platform: str, content: Content) -> Shelf:
        if content.workspace:
            return Shelf.of_workspace(Workspace(platform, content.workspace))
        owner, group = await self.person_key(platform, content.owner), await self.group_key(platform, content.group)
        return Shelf(Scope(content.scope), owner, group)

    async def _add_person(self, about: PersonRecord) -> Person:
        """Add a person. Only a new one gets the file's settings: what someone chose here is newer than any file."""
        self.new_people += 1
        settings = about.settings or Preferences()
        if self._dry_run:
            return Person(next(self._stand_ins), about.platform, about.id, about.name, settings)
        person = await self._directory.person(
            about.platform, about.id, about.name, username=about.username, timezone=about.timezone
        )
        if settings == person.preferences:
            return person
        return await self._directory.set_preferences(person, **asdict(settings))

    async def _add_group(self, about: GroupRecord) -> Group:
        self.new_groups += 1
        if self._dry_run:
            return Group(next(self._stand_ins), about.platform, about.id, about.name)
        group = await self._directory.group(about.platform, about.id, about.name)
        if about.workspace:
            await self._directory.describe(group, space=about.workspace)
        return replace(group, space=about.workspace)
