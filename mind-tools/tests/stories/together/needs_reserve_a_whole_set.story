# Nobody sets out for a fork while another is on the way to the only knife.
mind needs_reserve_a_whole_set.asl
body npc.body
agent ann
agent bob
agent cid
agent dan

all: sense +is_a(fork1, fork); +is_a(knife1, knife)
ann: goal eat
ann: expect start move_to(fork1)
bob: goal carve
bob: expect start wander
ann: despawn
bob: expect cancel wander
bob: expect start move_to(knife1)
cid: goal eat
cid: expect start wander
dan: goal poke
dan: expect start move_to(fork1)
