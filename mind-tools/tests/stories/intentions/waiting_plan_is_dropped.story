# A plan that waited for its first action is dropped if its context has lapsed, but not by its own doing.
mind waiting_plan_is_dropped.asl
body ../yard.body

sense +hungry
event go(gate)
expect start move_to(gate)
event food(bowl); toy(ball)
sense -hungry
succeed move_to(gate)
do move_to(ball)
