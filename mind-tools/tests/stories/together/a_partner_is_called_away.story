# A candidate is asked again when it changes, and one who must make way ends it for all.
mind a_partner_is_called_away.asl
body npc.body
agent ann
agent bob

bob: sense +shy
ann: goal chat(bob)
quiet
bob: sense -shy
ann: expect start play(bob)
bob: expect start play(ann)
bob: event arrow
bob: expect cancel play(ann)
bob: expect start dodge(arrow)
ann: expect cancel play(bob)
ann: expect outcome chat(bob) failure(partner_left)
