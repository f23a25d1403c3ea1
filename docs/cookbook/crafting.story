mind crafting.asl
body npc.body

# The one log cannot be both stick and coal, so the torch is made with resin.
sense +has(log, 1); +has(resin, 1); +has(plank, 0); +has(stick, 0); +has(coal, 0); +has(torch, 0)
goal make(torch)
do craft(plank, [log]) with -has(log, 1); +has(log, 0); -has(plank, 0); +has(plank, 1)
do craft(stick, [plank]) with -has(plank, 1); +has(plank, 0); -has(stick, 0); +has(stick, 1)
do craft(torch, [stick, resin]) with -has(stick, 1); +has(stick, 0); -has(resin, 1); +has(resin, 0); -has(torch, 0); +has(torch, 1)
expect outcome make(torch) success

# With a log and no resin he does not begin, and so keeps the log.
sense -has(torch, 1); +has(torch, 0); -has(log, 0); +has(log, 1)
goal make(torch)
do say("I lack the makings.")
