# A belief fades once, when its last source has.
mind two_tell_the_same.asl
body npc.body

message ann tell rumour
wait 5s
message bob tell rumour
wait 7s
believes rumour[source(bob)] & not rumour[source(ann)] & not forgotten
wait 4s
believes not rumour & forgotten
