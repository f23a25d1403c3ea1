# The first set that is already carried wins, and `using` gives its objects.
mind carried_set_wins.asl
body ../yard.body

sense +is_a(f1, fork); +is_a(k1, knife); +is_a(s1, spoon); +carrying(s1)
goal dine
do wield(s1) with +in_hand(s1)
expect start eat(s1)
