# A park drops the goal for the game. An equal goal is the one that he still pursues, and is not begun anew.
mind a_courier_is_parked.asl
body npc.body

goal deliver
do move_to(mill)
expect start move_to(inn)
park
expect outcome deliver dropped
unpark
goal deliver
do move_to(inn)
do give(sack)
expect outcome deliver success
