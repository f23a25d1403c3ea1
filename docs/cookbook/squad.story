mind squad.asl
body npc.body
agent ada
agent ben
agent cal

ada: expect start stand(post)
ben: expect start stand(post)
cal: expect start stand(post)
all: sense +enemy(orc)
ada: expect cancel stand(post)
ben: expect cancel stand(post)
cal: expect cancel stand(post)
ada: expect start strike(orc)
ben: expect start strike(orc)
cal: expect start circle(orc)

# After her blow, Ada goes to the back of the queue.
ada: succeed strike(orc)
ada: expect start circle(orc)
cal: expect cancel circle(orc)
cal: expect start strike(orc)

# The fallen hold no token.
ben: despawn
ada: expect cancel circle(orc)
ada: expect start strike(orc)

# An enemy who ducks out of sight is fought for five seconds more.
ada: sense -enemy(orc)
wait 4s
quiet
wait 1s
ada: expect cancel strike(orc)
ada: expect start stand(post)
