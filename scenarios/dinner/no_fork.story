# After 30 seconds without a fork, a spoon and a knife will do.
mind diner.asl
body diner.body

sense +is_a(spoon1, spoon); +place(spoon1, cupboard); +is_a(knife1, knife); +place(knife1, cupboard)
goal supper
expect start wander
wait 29s
quiet
wait 2s
expect cancel wander
do move_to(spoon1)
do pick_up(spoon1) with +carrying(spoon1); -place(spoon1, cupboard)
do move_to(knife1)
do pick_up(knife1) with +carrying(knife1); -place(knife1, cupboard)
do wield(spoon1) with +in_hand(spoon1)
do wield(knife1) with +in_hand(knife1)
do move_to(table)
expect start eat(table)
