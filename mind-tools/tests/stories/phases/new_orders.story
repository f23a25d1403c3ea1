# Behaviors change places when their priorities do, and one that never began ends without a phase.
mind new_orders.asl
body ../yard.body

goal job(a) priority 10
expect start move_to(a)
goal job(b) priority 20; job(c) priority 5
expect cancel move_to(a)
do say(later(a))
expect start move_to(b)
drop job(c)
expect outcome job(c) dropped
goal swap
expect cancel move_to(b)
do say(later(b))
do move_to(a)
do move_to(b)
