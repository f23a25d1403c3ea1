# Two who invite each other have one chat, and both goals end with it.
mind two_invite_each_other.asl
body npc.body
agent ann
agent bob

all: event meet
ann: expect start play(bob)
bob: expect start play(ann)
wait 30s
quiet
bob: sense +bored
ann: expect cancel play(bob)
bob: expect cancel play(ann)
ann: expect start say(bye)
bob: expect start say(bye)
