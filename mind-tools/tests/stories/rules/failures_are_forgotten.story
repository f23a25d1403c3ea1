# A failed instance is tried again once another has succeeded, or its condition has been false.
mind failures_are_forgotten.asl
body ../yard.body

sense +tree(oak); +bush(box)
goal work
expect start chop(oak)
fail chop(oak) blocked
do trim(box) with -bush(box)
expect start chop(oak)
fail chop(oak) blocked
expect start wander
sense -tree(oak)
sense +tree(oak)
expect cancel wander
expect start chop(oak)
