# Earlier rules wait for an uninterruptible one, but its own condition still counts.
mind uninterruptible.asl
body ../yard.body

sense +tree(oak)
goal work
expect start chop(oak)
sense +alarm
quiet
succeed chop(oak)
do dodge(it) with -alarm
expect start chop(oak)
sense -tree(oak)
expect cancel chop(oak)
expect start wander
