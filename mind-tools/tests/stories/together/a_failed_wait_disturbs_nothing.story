# No seat comes free. The block for success has nothing to say about that, so the walk goes on.
mind a_failed_wait_disturbs_nothing.asl
body npc.body

expect start wander
wait 5s
quiet
