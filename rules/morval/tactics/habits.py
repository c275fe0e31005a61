"""How Morval Earth's figures fight, in plain sentences for a rehearsal's report."""

HABITS = (
    "Figures follow their orders, and know only what they have seen or heard. Nobody parleys.",
    "Each move goes: moves, shots and spells, with those nearest a foe first, then terror and morale, then two rounds "
    "of melee with morale after each.",
    "A fighter takes on the foe by which its side gains most, on the exact odds. It gangs up, up to four on one, draws "
    "a foe off a friend, charges where there is a straight run, and changes to a weapon that serves better.",
    "The cautious and the steady hang back from bad odds for up to five moves, hold a doorway when outnumbered, and "
    "dodge for a move if they are outmatched and help is near. They rest or bind a wound when no foe is near.",
    "They also stand for a move or two while their side's archers shoot, and for longer if the foe is coming on. "
    "Those who wait choose again once a melee has begun.",
    "The reckless and beasts go for the nearest foe, even if they have a bow. A beast waits until a foe is within its "
    "Neuserk, unless it is attacked, or ordered to advance or protect.",
    "An archer takes the shot that is likeliest to tell, and prefers foes who are not in melee. It keeps behind the "
    "fighters, and joins a melee only where that gains much. Nobody both moves and shoots.",
    "A magician casts the spell that is worth most for its MPU, as a super spell or at extra range if that pays. It "
    "walks up only for a spell of 3″ or less, and casts in melee too. No spell on an area catches a friend.",
    "A locked door is broken with a weapon, a tool, a bolt saw or a spell, if any could mark it.",
    "Those helpless with fear or fatigue are struck when there is nothing better to do. The crippled and the stunned "
    "are spared, and those who surrender are taken captive.",
    "The terrified and the retreating fall back. The routed run for the board's edge and are not pursued, and one who "
    "rallies in time comes back. A side is beaten when all its figures are down, routed or taken.",
)
