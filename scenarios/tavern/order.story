# Ada waves until Wren comes. Wren passes the order to the cook, fetches the stew and hands it over.
body guest.body
agent ada guest.asl
personality hunger.start 0.8
agent wren waitress.asl

wren: expect start move_to(at(15, 4))
ada: expect start move_to(at(_, _))
ada: sense +is_a(stool1, seat); +spot(stool1, 3, 12); +open
ada: expect cancel move_to(at(_, _))
ada: do move_to(at(3, 12))
ada: answer table(_) with table(corner)
ada: expect start wave
wren: expect cancel move_to(at(15, 4))
wren: do move_to(ada)
ada: expect cancel wave
ada: do say(stew)
ada: do talk(wren)
wren: do listen(ada)
wren: expect send greta achieve make(stew)
ada: expect start sit(corner)
wren: expect start move_to(at(7, 8.4))
wren: sense +is_a(stew1, stew); +place(stew1, hatch)
wren: expect cancel move_to(at(7, 8.4))
wren: do move_to(stew1)
wren: do take(stew1) with +carrying(stew1); -place(stew1, hatch)
wren: do move_to(ada)
ada: expect cancel sit(corner)
ada: do turn_to(wren)
wren: do turn_to(ada)
wren: do let_go(stew1) with -carrying(stew1)
wren: expect start idle
ada: do take(stew1) with +carrying(stew1)
wren: expect cancel idle
wren: expect start move_to(at(15, 4))
ada: expect start sit(corner)
ada: expect start enjoy(stew1)
