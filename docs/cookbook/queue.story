mind queue.asl
body npc.body
agent ann
agent bob
agent cy
agent dee

all: sense +is_a(stool, seat)
ann: goal dine
ann: do move_to(stool)
ann: expect start sit(stool)
bob: goal dine
cy: goal dine
dee: goal dine
bob: believes place_in_queue(seat, 1)
dee: believes place_in_queue(seat, 3)
quiet

# The seat goes to the next in line, however its holder leaves.
ann: sense +fed
ann: expect cancel sit(stool)
bob: expect start move_to(stool)
bob: despawn
cy: do move_to(stool)
cy: expect start sit(stool)
dee: believes place_in_queue(seat, 1)

wait 110s
quiet
wait 10s
dee: do say("I'll eat elsewhere.")
