# A rule that has passed a `.together` goes on from where it was.
mind an_emergency_keeps_the_step.asl
body npc.body
agent ann
agent bob

ann: goal chat(bob)
ann: do move_to(bob)
ann: expect start move_to(door)
bob: expect start play(ann)
ann: event arrow
ann: expect cancel move_to(door)
ann: do dodge(arrow)
ann: do move_to(door)
bob: expect cancel play(ann)
ann: expect outcome chat(bob) success
