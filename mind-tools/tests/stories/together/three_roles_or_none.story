# Roles are filled all at once, even if the first who is willing must be left for a later role.
mind three_roles_or_none.asl
body npc.body
agent ann
agent bob
agent cid

ann: sense +load(beam); +is_a(jib, crane)
bob: sense +strong; +nimble
ann: goal lift
quiet
cid: sense +strong
ann: expect start play(jib)
cid: expect start circle(jib)
bob: expect start sit(beam)
cid: despawn
ann: expect cancel play(jib)
bob: expect cancel sit(beam)
ann: expect outcome lift failure(partner_left)
