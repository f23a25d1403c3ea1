# Finn swaps the dice. Cleo accuses him, and he makes off. Her grudge outlasts the rumour.
mind guest.asl
body guest.body
agent finn
personality boredom.start 0.9
belief sharper
agent cleo
personality boredom.start 0

finn: expect start move_to(at(_, _))
cleo: expect start move_to(at(_, _))
all: sense +is_a(dice_table, dice_table); +spot(dice_table, 10, 5)
cleo: sense +open
finn: expect cancel move_to(at(_, _))
cleo: expect cancel move_to(at(_, _))
finn: do move_to(at(8.6, 5))
cleo: do move_to(at(11.4, 5))
finn: do roll(dice_table)
finn: do say("Sixes again!")
finn: expect start swap_dice(cleo)
cleo: event loaded_dice(finn)
cleo: do say("Cheat!")
cleo: do accuse(finn)
cleo: believes grudge(finn) & rumour(finn, 1)
finn: despawn
cleo: expect start move_to(at(_, _))
wait 65s
cleo: believes grudge(finn) & not rumour(finn, _)
wait 135s
cleo: believes not shuns(finn)
