# A partner leaves work of equal priority, not of a higher one, and goes back to it.
mind a_partner_is_switched_out_and_back.asl
body npc.body
agent ann
agent bob

bob: goal toil priority 1
bob: expect start work(field)
ann: goal chat(bob)
wait 10s
ann: expect outcome chat(bob) failure(no_partner)
ann: goal chat(bob) priority 1
ann: expect start play(bob)
bob: expect cancel work(field)
bob: do say(coming)
bob: expect start play(ann)
ann: drop chat(bob)
ann: expect cancel play(bob)
bob: expect cancel play(ann)
bob: expect start work(field)
