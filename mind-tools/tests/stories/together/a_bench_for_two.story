# Slots, the nearest seat, and a wait that runs out.
mind a_bench_for_two.asl
body npc.body
agent ann
agent bob
agent cid
agent dan

all: sense +is_a(stool, seat); +is_a(bench, seat); +slots(bench, 2); +distance(stool, 9); +distance(bench, 3)
ann: goal dine
ann: expect start sit(bench)
bob: goal dine
bob: expect start sit(bench)
cid: goal dine
cid: expect start sit(stool)
dan: goal dine
wait 5s
dan: expect outcome dine failure(unavailable(seat))
