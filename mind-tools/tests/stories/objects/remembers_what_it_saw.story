# An object out of sight is remembered, with the place that it goes back to.
mind remembers_what_it_saw.asl
body ../yard.body

sense +is_a(a1, axe); +place(a1, shed)
sense -is_a(a1, axe); -place(a1, shed)
wait 5s
goal cut
do move_to(a1)
do pick_up(a1) with +carrying(a1)
do wield(a1) with +in_hand(a1)
do chop(oak) with +done
do stow(a1) with -in_hand(a1)
do move_to(shed)
do put_down(a1) with -carrying(a1)
expect outcome cut success
