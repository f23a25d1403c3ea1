# A token is let go at a switch and asked for again, while a seat is kept.
mind a_token_goes_at_switch_out.asl
body npc.body
agent ann
agent bob
agent cid
agent dan

all: sense +is_a(stool, seat)
ann: goal attack
ann: expect start strike(orc)
bob: goal attack
ann: event arrow
ann: expect cancel strike(orc)
bob: expect start strike(orc)
ann: do dodge(arrow)
quiet
bob: despawn
ann: expect start strike(orc)

cid: goal dine
cid: expect start sit(stool)
dan: goal dine
cid: event arrow
cid: expect cancel sit(stool)
cid: do dodge(arrow)
cid: expect start sit(stool)
