# When a subgoal's plan is dropped while it waits, the goal gets a plan anew.
mind waiting_subgoal_gets_another_plan.asl
body ../yard.body

sense +sunny
event go(gate)
expect start move_to(gate)
goal rest
sense -sunny
succeed move_to(gate)
do move_to(kennel)
do say(ah)
