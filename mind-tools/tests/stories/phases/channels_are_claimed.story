# Claims are all or none. A plain action takes idle channels, unless a higher behavior claims them.
mind channels_are_claimed.asl
body ../yard.body

goal walk
expect start move_to(gate)
goal chop
goal hone
expect start hone
succeed move_to(gate)
quiet
succeed hone
do chop(oak)
goal focus
expect start trim(box)
event friend
quiet
succeed trim(box)
expect start wag
