mind rumour.asl
body npc.body
agent ann
agent bob
agent cy
agent dee

ann: event saw(cheated(sly))
wait 5min
ann: event meets(bob)
bob: event meets(cy)
cy: event meets(dee)
bob: event meets(ann)

# It halves with each telling, goes no further than third hand, and is not told back.
bob: believes rumour(cheated(sly), 0.5)[source(ann)] & shuns(sly)
cy: believes rumour(cheated(sly), 0.25)[source(bob)] & not shuns(sly)
dee: believes not rumour(_, _)
ann: believes not rumour(_, _)[source(bob)]

# Each forgets it ten minutes after learning it.
wait 6min
ann: believes not rumour(_, _)
bob: believes shuns(sly)
wait 5min
bob: believes not rumour(_, _)
cy: believes not rumour(_, _)
