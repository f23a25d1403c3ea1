# Equal priorities wait their turn, and of those that come together the highest goes first.
mind first_come_first_served.asl
body ../yard.body

event stroll(park); go(a); hurry(b); go(c)
do move_to(b)
do move_to(a)
do move_to(c)
do move_to(park)
