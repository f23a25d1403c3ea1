# Two guards hear a pebble, and one goes to look. When she has better to do, the other takes it on.
mind guard.asl
body guard.body
agent ada
belief is_a(spear1, spear); carrying(spear1); in_hand(spear1); is_a(lamp1, lantern); carrying(lamp1); in_hand(lamp1)
agent bram
belief is_a(spear1, spear); carrying(spear1); in_hand(spear1); is_a(lamp1, lantern); carrying(lamp1); in_hand(lamp1)

all: sense +noise(pebble1)
ada: do say("What was that?")
ada: expect start move_to(pebble1)
quiet
ada: event alarm(fox, at(30, 9))
ada: expect cancel move_to(pebble1)
ada: expect start run_to(at(30, 9))
bram: expect start say("What was that?")
