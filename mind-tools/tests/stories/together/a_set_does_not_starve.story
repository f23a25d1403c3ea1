# The parts of a set are free only in turn, until they are kept for the one who waits.
mind a_set_does_not_starve.asl
body npc.body
agent ann
agent bob
agent cid

ann: goal use(a)
ann: expect start work(a)
cid: goal forge
bob: goal use(b)
bob: expect start work(b)
ann: succeed work(a)
ann: goal use(a)
ann: expect start work(a)
bob: succeed work(b)
bob: goal use(b)
bob: expect start work(b)
ann: succeed work(a)
ann: goal use(a)
quiet
bob: succeed work(b)
cid: expect start work(iron)
