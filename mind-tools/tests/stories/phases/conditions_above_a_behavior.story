# Goal and maintenance conditions of plain plans run the phases of the behaviors that they end.
mind conditions_above_a_behavior.asl
body ../yard.body

sense +day
goal shift
expect start chop(oak)
sense -day
expect cancel chop(oak)
do say(dropped)
do say(night)
goal stock
expect start chop(oak)
sense +enough
expect cancel chop(oak)
do say(dropped)
expect outcome shift success
expect outcome stock success
