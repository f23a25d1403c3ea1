# No action starts in a frame in which what another agent does makes it moot.
mind nothing_starts_to_be_cancelled.asl
body npc.body
agent ann
agent bob

ann: goal chat(bob)
ann: do move_to(bob)
ann: expect outcome chat(bob) success
quiet
ann: goal fight
ann: expect start play(foe)
bob: goal fight
bob: expect start move_to(ring)
ann: drop fight
ann: expect cancel play(foe)
bob: expect cancel move_to(ring)
bob: expect start play(foe)
