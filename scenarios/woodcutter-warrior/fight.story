# From woodcutter to warrior and back, and the axe stays in hand.
mind lumberjack.asl
body lumberjack.body

sense +is_a(axe1, axe); +carrying(axe1); +is_a(shield1, shield); +carrying(shield1); +tree(oak, 6); +tree(elm, 2)
goal cut_wood
do wield(axe1) with +in_hand(axe1)
do move_to(elm)
expect start chop(elm)
sense +enemy(bandit1)
expect cancel chop(elm)
do say("Not again!")
do wield(shield1) with +in_hand(shield1)
believes phase(cut_wood, switched) & angry
do strike(bandit1) with -enemy(bandit1)
do stow(shield1) with -in_hand(shield1)
do say("Where was I?")
expect start move_to(elm)
