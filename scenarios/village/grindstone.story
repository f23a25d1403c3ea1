# While the other lumberjack has the whetstone, sharpen fails at once and the next rule takes over.
mind villager.asl
body villager.body
belief lumberjack

sense +daylight; +is_a(axe1, axe); +carrying(axe1); +in_hand(axe1); +blunt(axe1); +unavailable(whetstone)
do move_to(grindstone)
do grind(grindstone) with -blunt(axe1); +tree(oak, 4)
expect start move_to(oak)
