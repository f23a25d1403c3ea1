# A claimed object is passed over, another is tried when a fetch fails, and a search ends when one is perceived.
mind another_is_tried.asl
body ../yard.body

sense +is_a(a1, axe); +claimed(a1); +is_a(a2, axe); +is_a(a3, axe)
goal cut
expect start move_to(a2)
fail move_to(a2) blocked
do move_to(a3)
expect start pick_up(a3)
fail pick_up(a3) gone
expect start wander
sense -claimed(a1)
expect cancel wander
do move_to(a1)
do pick_up(a1) with +carrying(a1)
expect start wield(a1)
fail wield(a1) stuck
expect start chop(oak)
