# `execute` runs only while the needs are met.
mind lost_object_is_replaced.asl
body ../yard.body

sense +is_a(a1, axe); +carrying(a1); +in_hand(a1); +is_a(a2, axe)
goal cut
do move_to(oak)
expect start chop(oak)
sense -carrying(a1); -in_hand(a1); +claimed(a1)
expect cancel chop(oak)
do move_to(a2)
do pick_up(a2) with +carrying(a2)
do wield(a2) with +in_hand(a2)
expect start move_to(oak)
