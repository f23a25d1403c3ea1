# The queue is by priority and then by age, and each knows its place.
mind priority_jumps_the_queue.asl
body npc.body
agent ann
agent bob
agent cid
agent dan

all: sense +is_a(stool, seat)
ann: goal dine
ann: expect start sit(stool)
bob: goal dine
cid: goal dine
bob: believes place_in_queue(seat, 1)
cid: believes place_in_queue(seat, 2)
dan: goal dine priority 5
dan: believes place_in_queue(seat, 1)
cid: believes place_in_queue(seat, 3)
ann: despawn
dan: expect start sit(stool)
dan: believes not place_in_queue(_, _)
dan: drop dine
dan: expect cancel sit(stool)
bob: expect start sit(stool)
