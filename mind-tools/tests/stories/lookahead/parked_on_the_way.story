# His mind is put away in mid-walk. It comes back with its way, and repairs it for what has changed meanwhile.
mind a_wolf_on_the_way.asl
body npc.body

sense +coins(12)
goal dinner
expect start move_to(shop)
park
wait 60s
sense -coins(12); +coins(5)
unpark
do move_to(shop)
do buy(herbs) with -coins(5); +coins(1)
do move_to(ann)
do borrow(wine)
do work(stove)
