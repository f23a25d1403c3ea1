# A job that is called off in mid-stroke still takes its tool back.
mind farmhand.asl
body person.body

sense +is_a(axe1, axe); +place(axe1, shed); +tree(oak, 5)
goal cut_wood
do move_to(axe1)
do pick_up(axe1) with +carrying(axe1); -place(axe1, shed)
do wield(axe1) with +in_hand(axe1)
do move_to(oak)
expect start chop(oak)
drop cut_wood
expect cancel chop(oak)
do say("No more wood, then.")
do stow(axe1) with -in_hand(axe1)
do move_to(shed)
do put_down(axe1) with -carrying(axe1); +place(axe1, shed)
