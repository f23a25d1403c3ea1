mind needs.asl
body npc.body
agent ann
personality fatigue.start 0.8; hunger.start 0.5

expect start sleep

# The stew scores 0.4, and her sleep 0.64 and falling. She sleeps past the point where they cross.
sense +offers(apple, food, 0.2); +offers(stew, food, 0.8)
wait 20s
believes emotion(hunger, H) & emotion(fatigue, T) & H * 0.8 > T * T
quiet
wait 7s
expect cancel sleep
do eat(stew)

# Fed, she goes back to bed, and gets up when a walk is clearly better.
expect start sleep
wait 30s
expect cancel sleep
expect start wander
