# Ada sees the loot and calls the others. Two attack, and the third steps in when a turn is over.
mind guard.asl
body guard.body
agent ada
belief is_a(spear1, spear); carrying(spear1); in_hand(spear1); is_a(lamp1, lantern); carrying(lamp1); in_hand(lamp1)
agent bram
belief is_a(spear1, spear); carrying(spear1); in_hand(spear1); is_a(lamp1, lantern); carrying(lamp1); in_hand(lamp1)
agent cole
belief is_a(spear1, spear); carrying(spear1); in_hand(spear1); is_a(lamp1, lantern); carrying(lamp1); in_hand(lamp1)

ada: sense +sees(fox); +close(fox); +has_loot(fox)
wait 400ms
ada: do say("Who goes there?")
ada: expect start watch(fox)
wait 400ms
ada: expect cancel watch(fox)
ada: expect start run_to(fox)
ada: sense +spot(fox, 38, 6)
ada: do shout("Thief! Over here!")
bram: expect start run_to(at(38, 6))
cole: expect start run_to(at(38, 6))
bram: sense +sees(fox); +close(fox)
bram: expect cancel run_to(at(38, 6))
bram: expect start run_to(fox)
cole: sense +sees(fox); +close(fox)
cole: expect cancel run_to(at(38, 6))
cole: expect start menace(fox)
ada: succeed run_to(fox)
ada: do strike(fox)
ada: do fall_back(fox)
ada: expect start menace(fox)
cole: expect cancel menace(fox)
cole: expect start run_to(fox)
