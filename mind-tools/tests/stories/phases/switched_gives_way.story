# A `switched` block gives up its channels to anybody, and has them back when they are idle.
mind switched_gives_way.asl
body ../yard.body

goal cut
expect start chop(oak)
event called(gate)
expect cancel chop(oak)
expect start move_to(gate)
expect start whistle
succeed move_to(gate)
expect cancel whistle
do say(here)
expect start move_to(home)
expect start whistle
