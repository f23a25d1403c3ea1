# A scored rule that waited has its turn, and one that loses its tier gives up its claim.
mind a_stand_in_has_no_inertia.asl
body npc.body
agent ann
agent bob

all: sense +is_a(stool, seat); +keen(4)
ann: goal live
ann: expect start sit(stool)
bob: goal live
bob: expect start idle
ann: sense -keen(4); +keen(1)
ann: expect cancel sit(stool)
ann: expect start idle
bob: expect cancel idle
bob: expect start sit(stool)
