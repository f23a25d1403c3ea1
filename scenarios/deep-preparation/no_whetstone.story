# Preparing never searches: with no whetstone in sight, work begins without one.
mind lumberjack.asl
body lumberjack.body

sense +is_a(axe1, axe); +place(axe1, shed); +tree(oak, 9)
goal cut_wood
do move_to(axe1)
do pick_up(axe1) with +carrying(axe1); -place(axe1, shed)
do wield(axe1) with +in_hand(axe1)
do move_to(oak)
do chop(oak) with +blunt(axe1)
expect start move_to(shed)
