mind 06_switching.asl
body gardener.body

sense +is_a(c1, can); +carrying(c1); +in_hand(c1); +dry(roses)
goal garden
expect start water(roses)
event bell
expect cancel water(roses)
do say(coming)
do stow(c1) with -in_hand(c1)
expect start move_to(gate)
expect start whistle
succeed move_to(gate)
expect cancel whistle
do wield(c1) with +in_hand(c1)
do say(where_was_i)
expect start water(roses)
