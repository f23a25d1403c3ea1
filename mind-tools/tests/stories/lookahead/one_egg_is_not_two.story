# Two dishes cannot count on the same egg, and one egg is not taken off twice, in his head and by his senses.
mind one_egg_is_not_two.asl
body npc.body

sense +eggs(1)
goal dinner
expect start work(omelette)
believes eggs(1)
succeed work(omelette) with -eggs(1); +eggs(0)
do buy(egg) with -eggs(0); +eggs(1)
do work(cake) with -eggs(1); +eggs(0)
expect outcome dinner success

# The game takes the egg as the work begins. That is the effect come early, and no second egg gone.
sense -eggs(0); +eggs(2)
goal dinner
expect start work(omelette)
sense -eggs(2); +eggs(1)
succeed work(omelette)
do work(cake) with -eggs(1); +eggs(0)
expect outcome dinner success

# With one egg and no shop he does not begin.
sense -eggs(0); +eggs(1); +closed
goal dinner
do say(sorry)
believes eggs(1)
