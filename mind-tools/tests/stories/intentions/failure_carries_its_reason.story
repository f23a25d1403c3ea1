# A failed action reaches `-!` with its reason, and with no such plan, whoever gave the goal.
mind failure_carries_its_reason.asl
body ../yard.body

goal dine(bowl)
expect start move_to(bowl)
fail move_to(bowl) gone
do say(where_is(bowl))
expect outcome dine(bowl) success
goal walk
expect start move_to(gate)
fail move_to(gate) blocked(wall)
expect outcome walk failure(blocked(wall))
