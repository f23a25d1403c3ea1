# switch_out stows what is in hand, switch_in wields it again, and cleanup can be switched out too.
mind cleanup_is_switched_out.asl
body ../yard.body

sense +is_a(a1, axe); +place(a1, shed)
goal cut
do move_to(a1)
do pick_up(a1) with +carrying(a1); -place(a1, shed)
do wield(a1) with +in_hand(a1)
expect start chop(oak)
event called(gate)
expect cancel chop(oak)
do stow(a1) with -in_hand(a1)
do move_to(gate)
do wield(a1) with +in_hand(a1)
do chop(oak)
do stow(a1) with -in_hand(a1)
expect start move_to(shed)
event called(well)
expect cancel move_to(shed)
do move_to(well)
do move_to(shed)
do put_down(a1) with -carrying(a1)
