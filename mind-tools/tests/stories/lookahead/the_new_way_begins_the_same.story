# A new way is compared with the running one: a walk that both begin with goes on, and a finished step is not repeated.
mind the_new_way_begins_the_same.asl
body npc.body

sense +stocked(pepper); +stocked(ginger)
goal dinner
do work(table)
expect start move_to(shop)
sense -stocked(pepper)
quiet
succeed move_to(shop)
do buy(ginger)
do work(stove)
expect outcome dinner success

# Only a way that begins otherwise cancels the walk.
goal dinner
do work(table)
expect start move_to(shop)
sense -stocked(ginger)
expect cancel move_to(shop)
do move_to(ann)
do borrow(cloves)
do work(stove)
expect outcome dinner success
