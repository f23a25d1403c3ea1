# The beans follow the roses with the can still in hand, although the yard matters more.
mind gardener.asl
body gardener.body

sense +dry(rose1, rose); +dry(bean1, bean); +is_a(can1, can); +place(can1, shed)
goal water_roses
do move_to(can1)
do pick_up(can1) with +carrying(can1); -place(can1, shed)
do wield(can1) with +in_hand(can1)
do move_to(rose1)
expect start water(rose1)
goal sweep_yard
goal water_beans
succeed water(rose1) with -dry(rose1, rose)
expect start move_to(bean1)
believes in_hand(can1)
