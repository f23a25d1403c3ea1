# With no instance left a behavior fails. A persistent one idles, and forgets failures after a second.
mind no_rule_left.asl
body ../yard.body

goal work
expect outcome work failure(no_rule)
goal toil
sense +tree(oak)
expect start chop(oak)
fail chop(oak) blocked
wait 900ms
quiet
wait 100ms
expect start chop(oak)
