# A sticky rule needs its condition only to start, and still yields to an earlier rule.
mind sticky.asl
body ../yard.body

sense +tree(oak)
goal work
expect start move_to(oak)
sense -tree(oak)
succeed move_to(oak)
expect start chop(oak)
sense +alarm
expect cancel chop(oak)
do dodge(it) with -alarm
expect start wander
