# `prepare none` fetches nothing ahead, `only` replaces a default, and what is kept is not put back.
mind keep_only_and_prepare_none.asl
body ../yard.body

sense +is_a(a1, axe); +place(a1, shed); +is_a(w1, whetstone)
goal cut
do move_to(a1)
do pick_up(a1) with +carrying(a1)
do wield(a1) with +in_hand(a1)
do chop(oak)
do say(done)
expect outcome cut success
