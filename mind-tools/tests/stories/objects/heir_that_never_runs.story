# A behavior that was handed an object puts it back, even if it is dropped before its turn.
mind heir_that_never_runs.asl
body ../yard.body

sense +is_a(c1, can); +place(c1, shed)
goal water; greet; beans
do move_to(c1)
do pick_up(c1) with +carrying(c1); -place(c1, shed)
do wield(c1) with +in_hand(c1)
do water(roses)
do stow(c1) with -in_hand(c1)
expect start say(hello)
drop beans
succeed say(hello)
do move_to(shed)
do put_down(c1) with -carrying(c1)
