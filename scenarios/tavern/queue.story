# One stool for two. Bram waits by the fire, and gets it when Ada has eaten and goes home.
mind guest.asl
body guest.body
agent ada
personality hunger.start 0.8
belief ordered
agent bram
personality hunger.start 0.8

ada: expect start move_to(at(_, _))
bram: expect start move_to(at(_, _))
ada: sense +is_a(stool1, seat); +spot(stool1, 3, 12); +open
ada: expect cancel move_to(at(_, _))
ada: do move_to(at(3, 12))
ada: answer table(_) with table(corner)
ada: expect start sit(corner)
bram: sense +is_a(stool1, seat); +spot(stool1, 3, 12); +open
bram: believes place_in_queue(seat, 1)
ada: sense -open; +home(cottage); +carrying(stew1)
ada: expect cancel sit(corner)
ada: expect start sit(corner)
ada: do enjoy(stew1) with -carrying(stew1)
ada: expect cancel sit(corner)
ada: expect start move_to(cottage)
bram: expect cancel move_to(at(_, _))
bram: expect start move_to(at(3, 12))
