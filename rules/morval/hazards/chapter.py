"""The chapter on hazards: its actions, dues and upkeep."""

from rules.morval.chapter import Chapter
from rules.morval.hazards.breaching import Breach, SawBolt
from rules.morval.hazards.doses import poison_warnings, run_doses
from rules.morval.hazards.drugs import GiveAntidote, GiveDose, OfferDrug, Vomit
from rules.morval.hazards.falls import Fall
from rules.morval.hazards.flames import SetFire
from rules.morval.hazards.jumps import HighJump, WideJump
from rules.morval.hazards.lighting import TendLight
from rules.morval.hazards.placing import ChangeObstacle, PlaceObstacle, RemoveObstacle
from rules.morval.hazards.things import DisarmTrap, Drop, OpenChest, PickLock, Search, Take, Talk
from rules.morval.hazards.traps import SpotTrap
from rules.morval.hazards.water import Flounder, Wade, flounder_on, floundering_due

HAZARDS = Chapter(
    actions=(
        *(HighJump, WideJump, Wade, Flounder),
        *(Breach, SawBolt, SetFire, TendLight, Fall, SpotTrap, PlaceObstacle, ChangeObstacle, RemoveObstacle),
        *(OfferDrug, GiveAntidote, Vomit, GiveDose),
        *(Talk, Search, OpenChest, Take, Drop, PickLock, DisarmTrap),
    ),
    dues=(floundering_due,),
    prompts=(poison_warnings,),
    upkeep=(flounder_on, run_doses),
)
