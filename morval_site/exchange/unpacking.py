"""Adding an adventure, an encounter or a set of types from a file to a campaign."""

from collections import defaultdict
from collections.abc import Iterator
from typing import IO
from uuid import UUID, uuid4

import msgspec
from django.db.models import Q, prefetch_related_objects
from django.utils import timezone

from campaigns.access import require_referee
from campaigns.database.json_values import as_json
from campaigns.house.services import HOUSE_RULES_ENTRY
from campaigns.journal.models import JournalPage, JournalPicture
from campaigns.log.changes import column_changes
from campaigns.log.recording import Outcome, record
from campaigns.log.story import plain_story
from campaigns.models import Campaign, Entry, Member
from campaigns.pictures.services import check_room, save_picture
from characters.cards.services import Newcomer, create_characters
from characters.models import Artefact, Character, Item
from encounters.effects.services import check_room_for_tables
from encounters.limits import MAX_BOARDS, MAX_PLACES
from encounters.models import (
    Adventure,
    Drawing,
    Encounter,
    Figure,
    Place,
    PreparedTable,
    PreparedTrigger,
    Presence,
    Side,
    State,
)
from encounters.play.figures import MAX_SIDES
from encounters.state.arrangement import PREPARE_ENTRY
from encounters.state.old_boards import adopt_drawings
from encounters.state.prepared_copies import renamed
from morval_site.exchange import playable
from morval_site.exchange.archive import Damaged
from morval_site.exchange.handouts import add_handouts, unused_name
from morval_site.exchange.packing import Tables, borrow_conditions, loose_goods, pictures_written_in, printed_in_use
from morval_site.exchange.reading import ImportFile, all_or_nothing
from rules.engine.explain import count, listed
from rules.interface.borrowing import Borrowing
from rules.refusal import Refusal
from rules.text.sorting import alphabetical


def import_part(by: Member, key: UUID, file: IO[bytes]) -> Entry:
    """Import the file, and return the last entry. Its data has a `summary`, and any `adventure` or `encounter`."""
    source = ImportFile(file, key, "adventure", "encounter", "types")
    if source.ruleset.key != by.campaign.ruleset_key:
        raise Refusal(
            f"That file is for {source.ruleset.name}, and this campaign plays {by.campaign.ruleset.name}.", "file"
        )
    with all_or_nothing():
        unpacking = _Unpacking(source)
        unpacking.check_size()
        unpacking.save_pictures(by.campaign)
        entry = record(by, source.key, unpacking.decide)[-1]
        unpacking.keep_only_used_pictures(by.campaign)
        return entry


class _Unpacking:
    """One import. "Theirs" is what the file has, and "ours" what the campaign has."""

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
        models = (Adventure, Encounter, Drawing, Side, Figure, Place, PreparedTable, PreparedTrigger, JournalPage)
        self.rows: Tables = {model: list(source.rows(model)) for model in models}

    def check_size(self) -> None:
        """Refuse an adventure that is too large, or a file with the wrong number of encounters for its kind."""
        kind, boards = self.source.manifest.kind, len(self.rows[Encounter])
        if kind == "encounter" and (boards != 1 or self.rows[Place]):
            raise Damaged("tables/encounter.jsonl", "there must be one encounter, with no places.")
        if kind == "adventure":
            if len(self.rows[Adventure]) != 1 or not boards:
                raise Damaged("tables/adventure.jsonl", "there must be one adventure, with at least one board.")
            for noun, held, most in (("boards", boards, MAX_BOARDS), ("places", len(self.rows[Place]), MAX_PLACES)):
                if held > most:
                    name = self.rows[Adventure][0].name
                    raise Refusal(f"An adventure holds no more than {most} {noun}, and {name} has {held}.", "file")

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
        with playable.catching_rule_failures("the house rules"):
            borrowing.card(as_json(campaign.ruleset.stored.card()), loose_goods(self.rows))
            borrow_conditions(borrowing, self.rows)
        differing = borrowing.differing | self._differently_amended(with_cards)
        if changes := column_changes(campaign, house_rules=borrowing.house_rules):
            yield Outcome(
                HOUSE_RULES_ENTRY, plain_story("{who} imports house rules for new cards", who=member).secret(), changes
            )
            campaign.house_rules = borrowing.house_rules
        self._add_artefacts()
        yield from self._add_characters(member, with_cards)
        adventure = self._add_adventure() if self.source.manifest.kind == "adventure" else None
        encounters = [] if self.source.manifest.kind == "types" else self._add_encounters(member, adventure)
        playable.check_characters(campaign, self.imported.values())
        if adventure:
            playable.check_adventure(adventure)
        what = adventure or next(iter(encounters), None) or count(len(with_cards) - self.reused, "new type")
        summary = self._summary(str(what), differing)
        data = {"summary": summary, "encounter": encounters[0].pk if encounters else None}
        if adventure:
            data["adventure"] = adventure.pk
        yield Outcome(PREPARE_ENTRY, plain_story("{summary}", summary=summary).secret(), data=data)

    def _summary(self, what: str, differing: set[str]) -> str:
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

    def _add_characters(self, member: Member, with_cards: list[Character]) -> Iterator[Outcome]:
        own_types = self.campaign.characters.filter(role=Character.Role.TYPE, archived=False)
        namesakes = list(own_types.filter(name__in=[each.name for each in with_cards]).prefetch_related("items"))
        for theirs in with_cards:
            if ours := next((each for each in namesakes if self._only_repeats(theirs, each)), None):
                self.imported[theirs.pk] = ours
                self.reused += 1
        new = [each for each in with_cards if each.pk not in self.imported]
        made = create_characters(member, [self._as_newcomer(each) for each in new])
        for theirs, (character, _) in zip(new, made, strict=True):
            character.coins, character.referee_notes = theirs.coins, theirs.referee_notes
            self.imported[theirs.pk] = character
        Character.objects.bulk_update([character for character, _ in made], ["coins", "referee_notes"], 500)
        yield from (outcome for _, outcome in made)
        prefetch_related_objects([character for character, _ in made], "items")

    def _as_newcomer(self, theirs: Character) -> Newcomer:
        is_type, portrait_id = theirs.role == Character.Role.TYPE, self._stored_picture_id(theirs.portrait_id)
        return Newcomer(theirs.name, theirs.card, self.kits[theirs.pk], is_type, portrait_id=portrait_id)

    def _only_repeats(self, theirs: Character, ours: Character) -> bool:
        """Return whether one of the file's characters is a type that would only repeat one of the campaign's own."""
        return (
            (theirs.role, theirs.name, theirs.coins) == (Character.Role.TYPE, ours.name, ours.coins)
            and as_json(ours.read_card(self.campaign)) == theirs.card
            and ours.read_kit() == self.kits[theirs.pk]
            and theirs.referee_notes in ("", ours.referee_notes)
        )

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

    def _add_adventure(self) -> Adventure:
        """Add the adventure beside any that the file has made before, which is left as it is."""
        theirs = self.rows[Adventure][0]
        taken = self.campaign.adventures.filter(deleted=False).values_list("name", flat=True)
        return self.campaign.adventures.create(name=unused_name(theirs.name, taken), notes=theirs.notes)

    def _add_encounters(self, member: Member, adventure: Adventure | None) -> list[Encounter]:
        """Add the boards of an adventure, or one encounter, naming our characters and pages in place of theirs."""
        campaign, rows = self.campaign, self.rows
        status = as_json(campaign.ruleset.stored.status())
        extras: dict[object, Character] = {
            each.pk: Character(
                campaign=campaign,
                type=self._imported_character(each.type_id),
                role=each.role,
                name=each.name,
                status=status,
            )
            for each in self.characters
            if each.role == Character.Role.EXTRA
        }
        Character.objects.bulk_create(extras.values())
        self.imported |= extras
        ids = self._add_pages_and_pictures(member) | {
            str(theirs): str(ours.pk) for theirs, ours in self.imported.items()
        }
        for encounter in rows[Encounter]:
            if not 1 <= sum(side.encounter_id == encounter.pk for side in rows[Side]) <= MAX_SIDES:
                raise Damaged("tables/encounter.jsonl", f"an encounter must have 1 to {MAX_SIDES} sides.")
            encounter.campaign, encounter.state, encounter.created_at = campaign, State.PREPARING, timezone.now()
            encounter.map_id, encounter.adventure = self._stored_picture_id(encounter.map_id), adventure
            encounter.looks, encounter.progress = 0, {}  # its log stays behind
            encounter.save(force_insert=True)
        added = campaign.encounters.filter(pk__in=[each.pk for each in rows[Encounter]])
        Drawing.objects.bulk_create(rows[Drawing])
        adopt_drawings(added, Entry.objects.none(), Drawing)
        for side in rows[Side]:
            side.leader = self._imported_character(side.leader_id) if side.leader_id else None
        for figure in rows[Figure]:
            figure.character, figure.presence = self._imported_character(figure.character_id), Presence.PRESENT
            figure.brief = renamed(figure.brief, ids)
        Side.objects.bulk_create(rows[Side])
        Figure.objects.bulk_create(rows[Figure])
        self._add_prepared(ids)
        encounters = list(added.all())
        for encounter in encounters:
            playable.check_encounter(encounter)
        return encounters

    def _add_pages_and_pictures(self, member: Member) -> dict[str, str]:
        """Add the handouts, and the journal's pictures that they and the places show. Return the new ids."""
        written = [each for each in map(str, pictures_written_in(self.rows)) if each in self.pictures]
        ids = {each: str(self._stored_picture_id(each)) for each in written}
        JournalPicture.objects.bulk_create(
            JournalPicture(picture_id=each, uploader=member, used=True) for each in ids.values()
        )
        return ids | add_handouts(member, self.rows[JournalPage], ids)

    def _add_prepared(self, ids: dict[str, str]) -> None:
        places, tables, triggers = (self.rows[model] for model in (Place, PreparedTable, PreparedTrigger))
        check_room_for_tables(self.campaign, len(tables))
        for place in places:
            place.read_aloud, place.notes, place.ties = renamed([place.read_aloud, place.notes, place.ties], ids)
        for table in tables:
            table.campaign, table.encounter_id = self.campaign, table.encounter_id or self.rows[Encounter][0].pk
        for row in (*tables, *triggers):
            row.definition = renamed(row.definition, ids)
        Place.objects.bulk_create(places)
        PreparedTable.objects.bulk_create(tables)
        PreparedTrigger.objects.bulk_create(triggers)

    def _imported_character(self, character_id: object) -> Character:
        if character_id not in self.imported:
            raise Damaged("tables/character.jsonl", "a character that the encounter needs is missing.")
        return self.imported[character_id]
