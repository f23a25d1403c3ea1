# A behavior that ends while switched out waits for the body, and then terminates without switching in.
mind ends_while_switched.asl
body ../yard.body

goal outer
expect start chop(oak)
event called(gate)
expect cancel chop(oak)
expect start move_to(gate)
expect start whistle
sense +done
quiet
succeed move_to(gate)
expect cancel whistle
do say(inner)
do say(outer)
expect outcome outer success
