# A rate names whom a feeling is about, and a feeling at rest is gone.
mind suspicion_of_one.asl
body npc.body

sense +sees(thief)
wait 2s
believes wary(thief) & not wary(maid) & emotion(suspicion(maid), 0)
sense -sees(thief)
wait 6s
believes not wary(thief) & emotion(suspicion(Who), _) & Who == thief
wait 5s
believes not emotion(suspicion(_), _)
