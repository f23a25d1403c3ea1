# A condition on a drifting level is checked in every frame.
mind conditions_on_levels.asl
body ../yard.body

goal hide
wait 2300ms
quiet
wait 200ms
do say(brave)
