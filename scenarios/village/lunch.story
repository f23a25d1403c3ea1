# Of what is on the table, a hungry villager takes what advertises most.
mind villager.asl
body villager.body
personality hunger.start 0.9

sense +is_a(apple1, meal); +offers(apple1, food, 1); +is_a(bread1, meal); +offers(bread1, food, 3); +daylight
do move_to(bread1)
do pick_up(bread1) with +carrying(bread1)
do wield(bread1) with +in_hand(bread1)
do eat(bread1) with -carrying(bread1); -in_hand(bread1); -is_a(bread1, meal); -offers(bread1, food, 3)
believes not hungry
expect start stroll
