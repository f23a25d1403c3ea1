# Goals are added, re-prioritised and dropped while they run, and their giver hears how they end.
mind orders_from_outside.asl
body ../yard.body

goal walk(a)
expect start move_to(a)
goal walk(b)
quiet
prioritise walk(b) 10
expect cancel move_to(a)
expect start move_to(b)
drop walk(b)
expect cancel move_to(b)
expect outcome walk(b) dropped
do move_to(a)
expect outcome walk(a) success
