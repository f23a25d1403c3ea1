mind conversation.asl
body npc.body
agent ann
agent bob
agent cy
belief grudge(ann)

ann: goal chat(bob)
ann: do move_to(bob)
ann: expect start say("Any news?")
quiet
ann: succeed say("Any news?")
bob: expect start say("The mill burned down.")
quiet
bob: succeed say("The mill burned down.")
bob: expect start stand(ann)
ann: do say("Well!")
bob: expect cancel stand(ann)
ann: expect outcome chat(bob) success

# Cy will not talk to her.
ann: goal chat(cy)
wait 10s
ann: do say("Another time.")
ann: expect outcome chat(cy) failure(no_partner)

# She is not left waiting for an answer.
ann: goal chat(bob)
ann: do move_to(bob)
ann: do say("Any news?")
bob: expect start say("The mill burned down.")
bob: despawn
ann: do say("Another time.")
ann: expect outcome chat(bob) failure(partner_left)
