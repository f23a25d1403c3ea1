# One who waits for a set holds no part of it, and an alternative will do.
mind all_of_a_set_or_none.asl
body npc.body
agent ann
agent bob
agent cid
agent dan

ann: goal knock(anvil)
ann: expect start play(anvil)
bob: goal forge
cid: goal knock(hammer)
cid: expect start play(hammer)
dan: goal either
dan: expect start play(bell)
ann: despawn
quiet
cid: despawn
bob: expect start work(iron)
