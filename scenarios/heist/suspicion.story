# A guard sees two visitors, and suspects only the one in the court. Out of sight, that one is looked for and then forgotten.
mind guard.asl
body guard.body
agent ada
belief is_a(spear1, spear); carrying(spear1); in_hand(spear1); is_a(lamp1, lantern); carrying(lamp1); in_hand(lamp1)

sense +sees(lady); +sees(fox); +spot(fox, 30, 9); +in_court(fox)
wait 1s
quiet
wait 1s
do say("Who goes there?")
expect start move_to(fox)
believes wary(fox) & not wanted(fox) & emotion(suspicion(lady), 0)
sense -sees(fox); -spot(fox, 30, 9); -in_court(fox)
wait 2s
expect cancel move_to(fox)
expect start run_to(at(30, 9))
wait 1min
expect cancel run_to(at(30, 9))
believes not wary(fox) & not last_seen(fox, _)
