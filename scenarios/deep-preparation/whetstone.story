# The whetstone is fetched with the axe, and is in the bag when the axe goes blunt.
mind lumberjack.asl
body lumberjack.body

sense +is_a(axe1, axe); +place(axe1, shed); +is_a(stone1, whetstone); +place(stone1, shed); +tree(oak, 9)
goal cut_wood
do move_to(axe1)
do pick_up(axe1) with +carrying(axe1); -place(axe1, shed)
do move_to(stone1)
do pick_up(stone1) with +carrying(stone1); -place(stone1, shed)
do wield(axe1) with +in_hand(axe1)
do move_to(oak)
do chop(oak) with +blunt(axe1)
do wield(stone1) with +in_hand(stone1)
do hone(axe1) with -blunt(axe1)
do stow(stone1) with -in_hand(stone1)
expect start move_to(oak)
believes carrying(stone1)
