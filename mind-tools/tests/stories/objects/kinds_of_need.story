# `seen` is only perceived, a class can be narrowed, and `offering` takes the object that advertises most.
mind kinds_of_need.asl
body ../yard.body

sense +is_a(m1, mug); +is_a(m2, mug); +offers(crust, food, 1); +offers(cake, food, 8); +offers(bed, rest, 9)
goal tea
expect start wander
sense +is_a(k1, kettle)
expect cancel wander
do move_to(m2)
do pick_up(m2) with +carrying(m2)
do move_to(cake)
do pick_up(cake) with +carrying(cake)
do wield(m2) with +in_hand(m2)
do wield(cake) with +in_hand(cake)
expect start eat(pair(cake, k1))
