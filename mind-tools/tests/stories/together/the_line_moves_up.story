# A rule can follow the place in the queue, and the waiting rule has its turn when it is granted.
mind the_line_moves_up.asl
body npc.body
agent ann
agent bob
agent cid

all: sense +is_a(stool, seat)
ann: goal live
ann: expect start sit(stool)
bob: goal live
bob: expect start circle(1)
cid: goal live
cid: expect start circle(2)
ann: sense +fed
ann: expect cancel sit(stool)
ann: expect start wander
bob: expect cancel circle(1)
bob: expect start sit(stool)
cid: expect cancel circle(2)
cid: expect start circle(1)
