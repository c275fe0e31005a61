"""Chat and /roll, which share the log with everything else."""

from collections.abc import Iterator
from uuid import UUID

from campaigns.log.recording import Outcome, record
from campaigns.log.story import Story, saying
from campaigns.models import Entry, Member
from rules.dice.notation import parse_roll
from rules.dice.sources import RandomDice
from rules.explain import Line, Throw
from rules.refusal import Refusal

LONGEST = 2000


def say(by: Member, key: UUID, place: UUID, text: str) -> list[Entry]:
    def decide(member: Member) -> Iterator[Outcome]:
        if not text.startswith("/"):
            yield Outcome("chat", saying("{text}", text=text), place=place)
            return
        command, *rest = text.split(maxsplit=1)
        secret = command.lower() == "/secret" and member.is_referee
        if command.lower() not in ("/roll", "/r") and not secret:
            known = "/roll 2d6+1 or /secret 2d6+1" if member.is_referee else "/roll 2d6+1"
            raise Refusal(f"“{command[:20]}” is not a command here. Try {known}.")
        story = _roll(member, "".join(rest))
        yield Outcome("roll", story.secret() if secret else story, place=place)

    return record(by, key, decide)


def _roll(member: Member, text: str) -> Story:
    roll, dice = parse_roll(text), RandomDice()
    throws, total = [], roll.bonus
    for handful in roll.handfuls:
        faces = dice.roll_all([member.campaign.ruleset.die(handful.sides)] * handful.count)
        thrown = sum(face.value for face in faces)
        throws.append(Throw(f"{'less ' * (handful.sign < 0)}{handful.count}D{handful.sides}", None, faces, (), thrown))
        total += handful.sign * thrown
    values = {"who": str(member), "roll": str(roll), "reason": roll.reason, "total": str(total).replace("-", "−")}
    return Story((Line("{who} rolls {roll}" + " {reason}" * bool(roll.reason) + ": {total}", values=values), *throws))
