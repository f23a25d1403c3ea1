# Where the thief was, there is nobody. Ada pokes the nearest thicket, but not before Bram is there to cover her.
mind guard.asl
body guard.body
agent ada
belief is_a(spear1, spear); carrying(spear1); in_hand(spear1); is_a(lamp1, lantern); carrying(lamp1); in_hand(lamp1)
agent bram
belief is_a(spear1, spear); carrying(spear1); in_hand(spear1); is_a(lamp1, lantern); carrying(lamp1); in_hand(lamp1)

all: sense +is_a(ivy, thicket)
all: event alarm(fox, at(30, 9))
bram: expect start run_to(at(30, 9))
ada: do run_to(at(30, 9))
ada: do look_around
bram: expect cancel run_to(at(30, 9))
bram: expect start move_to(ivy)
ada: do say("Cover me.")
ada: do move_to(ivy)
quiet
bram: succeed move_to(ivy)
bram: expect start look_around
ada: expect start poke(ivy)
