# switch_out and terminate are cut off at their deadline, and a suspender waits for both.
mind deadline.asl
body ../yard.body

goal dawdle
expect start chop(oak)
event called(gate)
expect cancel chop(oak)
expect start wander
wait 900ms
quiet
wait 100ms
expect cancel wander
do move_to(gate)
expect start chop(oak)
drop dawdle
expect cancel chop(oak)
expect start whistle
wait 1s
expect cancel whistle
expect outcome dawdle dropped
