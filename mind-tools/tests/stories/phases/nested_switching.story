# Innermost out first, outermost in first, once the suspender's whole intention has ended. The rule starts anew.
mind nested_switching.asl
body ../yard.body

goal outer
do move_to(oak)
expect start chop(oak)
event alarm
expect cancel chop(oak)
do say(inner_out)
do say(outer_out)
do dodge(it)
do say(phew)
do say(outer_in)
do say(inner_in)
expect start move_to(oak)
