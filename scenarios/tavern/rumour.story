# Ada has it first hand and tells Bram. He shuns Finn for a minute, and then forgets.
mind guest.asl
body guest.body
agent ada
belief rumour(finn, 1)
agent bram

ada: expect start move_to(at(_, _))
bram: expect start move_to(at(_, _))
bram: sense +open
ada: expect cancel move_to(at(_, _))
bram: expect cancel move_to(at(_, _))
ada: do move_to(bram)
ada: do say("Mind finn, he cheats.")
ada: do talk(bram)
bram: do listen(ada)
bram: believes rumour(finn, 2) & shuns(finn)
ada: expect start listen(bram)
bram: do say("You don't say!")
bram: expect start talk(ada)
wait 55s
bram: believes shuns(finn)
wait 5s
bram: believes not shuns(finn)
