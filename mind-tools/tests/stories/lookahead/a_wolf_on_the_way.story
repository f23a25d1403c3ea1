# A higher priority takes his legs in mid-way. He goes on where he was, with the coins that he has not lost in the flight.
mind a_wolf_on_the_way.asl
body npc.body

sense +coins(12)
goal dinner
expect start move_to(shop)
event wolf
expect cancel move_to(shop)
do run_from(wolf)
do move_to(shop)
do buy(herbs) with -coins(12); +coins(8)
expect start move_to(shop)
event wolf
expect cancel move_to(shop)
expect start run_from(wolf)
sense -coins(8); +coins(3)
quiet
succeed run_from(wolf)
do move_to(ann)
do borrow(wine)
do work(stove)
expect outcome dinner success
