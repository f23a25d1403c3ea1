# A failure below a behavior fails the rule that led there, and goes no further.
mind failure_stops_at_the_rule.asl
body ../yard.body

goal day
expect start chop(oak)
fail chop(oak) blocked
do say(drat)
expect start wander
