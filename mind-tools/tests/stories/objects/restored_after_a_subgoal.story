# What a behavior below displaced is wielded again before the rule goes on.
mind restored_after_a_subgoal.asl
body ../yard.body

sense +is_a(a1, axe); +carrying(a1); +in_hand(a1); +is_a(w1, whetstone); +carrying(w1)
goal cut
do wield(w1) with +in_hand(w1); -in_hand(a1)
do hone
do stow(w1) with -in_hand(w1)
do wield(a1) with +in_hand(a1)
expect start chop(oak)
