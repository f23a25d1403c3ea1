# `.start` runs an action beside the plan, until `.stop` or the end of the intention.
mind start_and_stop.asl
body ../yard.body

goal visit
expect start wag
do move_to(gate)
expect cancel wag
do say(hi)
expect start whistle
do move_to(home)
expect cancel whistle
