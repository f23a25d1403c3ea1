# The spade stays in the bag when dig_over ends, and goes back when sow_garden does.
mind gardener.asl
body gardener.body

sense +hard(bed1); +is_a(seeds1, seeds); +place(seeds1, shed); +is_a(spade1, spade); +place(spade1, shed)
goal sow_garden
do move_to(seeds1)
do pick_up(seeds1) with +carrying(seeds1); -place(seeds1, shed)
do move_to(spade1)
do pick_up(spade1) with +carrying(spade1); -place(spade1, shed)
do wield(seeds1) with +in_hand(seeds1)
do wield(spade1) with +in_hand(spade1)
do move_to(bed1)
do dig(bed1) with -hard(bed1); +dug(bed1)
do stow(spade1) with -in_hand(spade1)
do move_to(bed1)
believes carrying(spade1)
do sow(bed1) with -dug(bed1)
do stow(seeds1) with -in_hand(seeds1)
do move_to(shed)
do put_down(seeds1) with -carrying(seeds1); +place(seeds1, shed)
do move_to(shed)
do put_down(spade1) with -carrying(spade1); +place(spade1, shed)
