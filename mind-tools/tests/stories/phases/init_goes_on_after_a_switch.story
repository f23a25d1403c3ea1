# A written block is not begun again after a switch: it issues its interrupted action again.
mind init_goes_on_after_a_switch.asl
body ../yard.body

goal cut
do say(one)
expect start move_to(oak)
event called(gate)
expect cancel move_to(oak)
do move_to(gate)
do move_to(oak)
expect start chop(oak)
