"""Adding an encounter or a set of types from a file to a campaign."""

from collections import defaultdict
from collections.abc import Iterator
from typing import IO
from uuid import UUID, uuid4

import msgspec
from django.db.models import Q
from django.utils import timezone

from campaigns.access import require_referee
from campaigns.database.json_values import as_json
from campaigns.house.services import HOUSE_RULES_ENTRY
from campaigns.log.changes import column_changes
from campaigns.log.recording import Outcome, record
from campaigns.log.story import plain_story
from campaigns.models import Campaign, Entry, Member
from campaigns.pictures.services import check_room, save_picture
from characters.cards.services import Newcomer, create_character
from characters.models import Artefact, Character, Item
from encounters.models import Drawing, Encounter, Figure, PreparedTable, PreparedTrigger, Presence, Side, State
from encounters.play.figures import MAX_SIDES
from encounters.state.arrangement import PREPARE_ENTRY
from encounters.state.old_boards import adopt_drawings
from encounters.state.prepared_copies import renamed
from morval_site.exchange import playable
from morval_site.exchange.archive import Damaged
from morval_site.exchange.packing import printed_in_use
from morval_site.exchange.reading import ImportFile, all_or_nothing
from rules.engine.explain import count, listed
from rules.interface.borrowing import Borrowing
from rules.refusal import Refusal
from rules.text.sorting import alphabetical


def import_part(by: Member, key: UUID, file: IO[bytes]) -> Entry:
    """Import the file, and return the last entry. Its data has a `summary`, and the `encounter` if there was one."""
    source = ImportFile(file, key, "encounter", "types")
    if source.ruleset.key != by.campaign.ruleset_key:
        raise Refusal(
            f"That file is for {source.ruleset.name}, and this campaign plays {by.campaign.ruleset.name}.", "file"
        )
    with all_or_nothing():
        unpacking = _Unpacking(source)
        unpacking.save_pictures(by.campaign)
        entry = record(by, source.key, unpacking.decide)[-1]
        unpacking.keep_only_used_pictures(by.campaign)
        return entry


class _Unpacking:
    """One import of an encounter or of types. "Theirs" is what the file has, and "ours" what the campaign has."""

    def __init__(self, source: ImportFile) -> None:
        self.source = source
        (self.their_campaign,) = source.rows(Campaign)
        self.their_campaign.ruleset_key = source.ruleset.key
        playable.check_house_rules(self.their_campaign)
        self.characters = list(source.rows(Character))
        self.pictures: dict[object, UUID] = {}  # ours, by its id in the file
        self.used_pictures: set[UUID] = set()
        self.kits: defaultdict[object, dict[str, int]] = defaultdict(dict)
        for item in source.rows(Item):
            self.kits[item.owner_id][item.name] = item.count
        self.imported: dict[object, Character] = {}  # by its id in the file
        self.reused = 0

    def save_pictures(self, campaign: Campaign) -> None:
        """Save the file's pictures one at a time, before the campaign is locked, since a map takes seconds."""
        for their_id, picture in self.source.pictures():
            self.pictures[their_id] = save_picture(campaign, picture, uuid4()).pk

    def keep_only_used_pictures(self, campaign: Campaign) -> None:
        """Delete the others, such as the portrait of a type that was already here, and refuse if there is no room."""
        campaign.pictures.filter(pk__in=set(self.pictures.values()) - self.used_pictures).delete()
        if self.used_pictures:
            check_room(campaign, 0)

    def decide(self, member: Member) -> Iterator[Outcome]:
        """Add everything under the campaign's lock, and yield an outcome for each entry of the log."""
        require_referee(member)
        self.campaign = campaign = member.campaign
        with playable.catching_rule_failures("the house rules"):
            borrowing = Borrowing(
                campaign.ruleset.reference.house_links, self.their_campaign.house_rules, campaign.house_rules
            )
        with_cards = [character for character in self.characters if character.role != Character.Role.EXTRA]
        for character in with_cards:
            with playable.catching_rule_failures(f"the card of “{character.name}”"):
                card = msgspec.convert(character.card, campaign.ruleset.stored.card)
                playable.check_card(self.their_campaign, card)
            character.card = borrowing.card(as_json(card), self.kits[character.pk])
        differing = borrowing.differing | self._differently_amended(with_cards)
        if changes := column_changes(campaign, house_rules=borrowing.house_rules):
            yield Outcome(
                HOUSE_RULES_ENTRY, plain_story("{who} imports house rules for new cards", who=member).secret(), changes
            )
            campaign.house_rules = borrowing.house_rules
        self._add_artefacts()
        for character in with_cards:
            yield from self._add_character(member, character)
        encounter = self._add_encounter() if self.source.manifest.kind == "encounter" else None
        playable.check_characters(campaign, self.imported.values())
        summary = self._summary(encounter or count(len(with_cards) - self.reused, "new type"), differing)
        data = {"summary": summary, "encounter": encounter.pk if encounter else None}
        yield Outcome(PREPARE_ENTRY, plain_story("{summary}", summary=summary).secret(), data=data)

    def _summary(self, what: Encounter | str, differing: set[str]) -> str:
        sentences = [f"Imported {what}."]
        if self.reused:
            sentences.append(f"{count(self.reused, 'type')} that you already had stayed as before.")
        if differing:
            names = listed(sorted(differing, key=alphabetical))
            sentences.append(f"Your own {names} will be used: the file's numbers differ.")
        return " ".join(sentences)

    def _differently_amended(self, with_cards: list[Character]) -> set[str]:
        """Return the printed weapons and spells in use whose house rules in the file are not the campaign's.

        To take the file's numbers would change everyone who has one here.
        """
        theirs, ours = self.their_campaign.house_rules, self.campaign.house_rules
        used = printed_in_use(
            self.campaign.ruleset, [(character.card or {}, self.kits[character.pk]) for character in with_cards]
        )
        return {
            name
            for (section, key), name in used.items()
            if theirs.get(section, {}).get(key) not in (None, {}, ours.get(section, {}).get(key))
        }

    def _add_character(self, member: Member, theirs: Character) -> Iterator[Outcome]:
        is_type, kit = theirs.role == Character.Role.TYPE, self.kits[theirs.pk]
        if is_type and (ours := self._same_type(theirs, kit)):
            self.imported[theirs.pk] = ours
            self.reused += 1
            return
        newcomer = Newcomer(
            theirs.name, theirs.card, kit, is_type, portrait_id=self._stored_picture_id(theirs.portrait_id)
        )
        character, outcome = create_character(member, newcomer)
        character.coins, character.referee_notes = theirs.coins, theirs.referee_notes
        character.save(update_fields=["coins", "referee_notes"])
        self.imported[theirs.pk] = character
        yield outcome

    def _same_type(self, theirs: Character, kit: dict[str, int]) -> Character | None:
        """Return the campaign's own type that the file's would only repeat, if it has one."""
        types = self.campaign.characters.filter(role=Character.Role.TYPE, archived=False)
        for ours in types.filter(name=theirs.name, coins=theirs.coins):
            alike = as_json(ours.read_card(self.campaign)) == theirs.card and ours.read_kit() == kit
            if alike and theirs.referee_notes in ("", ours.referee_notes):
                return ours
        return None

    def _stored_picture_id(self, picture_id: object) -> UUID | None:
        """Return our id for one of the file's pictures, and note that it is used."""
        if not picture_id:
            return None
        if picture_id not in self.pictures:
            raise Damaged("tables/picture.jsonl", "a picture that is used is missing.")
        self.used_pictures.add(self.pictures[picture_id])
        return self.pictures[picture_id]

    def _add_artefacts(self) -> None:
        """Add the file's artefacts, unless the campaign has an item of that name, which would take on the nature."""
        held = Item.objects.filter(Q(owner__campaign=self.campaign) | Q(party__campaign=self.campaign))
        for artefact in self.source.rows(Artefact):
            if not held.filter(name=artefact.name).exists():
                self.campaign.artefacts.get_or_create(name=artefact.name, defaults={"nature": artefact.nature})

    def _add_encounter(self) -> Encounter:
        source, campaign, ruleset = self.source, self.campaign, self.campaign.ruleset
        encounters, sides, figures = list(source.rows(Encounter)), list(source.rows(Side)), list(source.rows(Figure))
        if len(encounters) != 1 or not 1 <= len(sides) <= MAX_SIDES:
            raise Damaged("tables/encounter.jsonl", f"there must be one encounter, with 1 to {MAX_SIDES} sides.")
        encounter = encounters[0]
        encounter.campaign, encounter.state, encounter.created_at = campaign, State.PREPARING, timezone.now()
        encounter.map_id = self._stored_picture_id(encounter.map_id)
        encounter.adventure = None
        encounter.looks, encounter.progress = 0, {}  # its log stays behind
        encounter.save(force_insert=True)
        Drawing.objects.bulk_create(source.rows(Drawing))
        adopt_drawings(campaign.encounters.filter(pk=encounter.pk), Entry.objects.none(), Drawing)
        for character in self.characters:
            if character.role == Character.Role.EXTRA:
                fresh = {"role": character.role, "name": character.name, "status": as_json(ruleset.stored.status())}
                self.imported[character.pk] = campaign.characters.create(
                    type=self._imported_character(character.type_id), **fresh
                )
        for side in sides:
            side.leader = self._imported_character(side.leader_id) if side.leader_id else None
        for figure in figures:
            figure.character, figure.presence = self._imported_character(figure.character_id), Presence.PRESENT
        Side.objects.bulk_create(sides)
        Figure.objects.bulk_create(figures)
        self._add_prepared(encounter)
        encounter = campaign.encounters.get(pk=encounter.pk)
        playable.check_encounter(encounter)
        return encounter

    def _add_prepared(self, encounter: Encounter) -> None:
        """Add the encounter's tables and triggers, naming our characters in place of theirs."""
        ids = {str(theirs): str(ours.pk) for theirs, ours in self.imported.items()}
        tables, triggers = list(self.source.rows(PreparedTable)), list(self.source.rows(PreparedTrigger))
        for table in tables:
            table.campaign, table.encounter, table.place = self.campaign, encounter, None
            table.definition = renamed(table.definition, ids)
        for trigger in triggers:
            trigger.encounter, trigger.definition = encounter, renamed(trigger.definition, ids)
        PreparedTable.objects.bulk_create(tables)
        PreparedTrigger.objects.bulk_create(triggers)

    def _imported_character(self, character_id: object) -> Character:
        if character_id not in self.imported:
            raise Damaged("tables/character.jsonl", "a character that the encounter needs is missing.")
        return self.imported[character_id]
