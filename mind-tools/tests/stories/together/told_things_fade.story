# A belief fades from when it was last added, and a percept that comes back does not fade.
mind told_things_fade.asl
body npc.body

message bob tell rumour(cheat)
wait 8s
message bob tell rumour(cheat)
wait 8s
believes rumour(cheat)
wait 3s
believes not rumour(cheat)

sense +at(gate)
sense -at(gate); +at(well)
sense -at(well); +at(gate)
believes .findall(P, at(P), [gate, well])
wait 5s
believes at(gate) & not at(well)
