mind appraisal.asl
body npc.body
agent ann
belief wants(harvest, 0.8, 0.5)
agent bob
belief wants(harvest, 0.8, 0.5)
agent cy
belief wants(harvest, 0.8, 0.5)
agent friend
belief likes(ann, 0.5); likes(bob, 0.5)

# Levels add up from row to row, and fade by less than 0.0001 in these few frames.
ann: event news(harvest, -1, 0.6, orc)
ann: believes wants(harvest, 0.8, P) & math.abs(P - 0.2) < 0.0001
ann: believes emotion(fear, L) & math.abs(L - 0.24) < 0.0001
ann: believes emotion(anger(orc), L) & math.abs(L - 0.24) < 0.0001
friend: believes emotion(pity(ann), L) & math.abs(L - 0.12) < 0.0001

ann: event news(harvest, -1, 1, orc)
ann: believes wants(harvest, 0.8, 0)
ann: believes emotion(distress, L) & math.abs(L - 0.16) < 0.0001
ann: believes emotion(anger(orc), L) & math.abs(L - 0.24 - 0.16) < 0.0001
friend: believes emotion(pity(ann), L) & math.abs(L - 0.12 - 0.08) < 0.0001
ann: believes emotion(fear, L) & L <= 0.24 & emotion(hope, 0) & emotion(joy, 0)

bob: event news(harvest, 1, 0.8, nobody)
bob: believes wants(harvest, 0.8, P) & math.abs(P - 0.9) < 0.0001
bob: believes emotion(hope, L) & math.abs(L - 0.32) < 0.0001
friend: believes emotion(happy_for(bob), L) & math.abs(L - 0.16) < 0.0001

bob: event news(harvest, -1, 1, nobody)
bob: believes wants(harvest, 0.8, 0)
bob: believes emotion(distress, L) & math.abs(L - 0.72) < 0.0001
friend: believes emotion(pity(bob), L) & math.abs(L - 0.36) < 0.0001
bob: believes emotion(fear, 0) & emotion(joy, 0) & not emotion(anger(_), _)

# Good news that is certain brings joy, and nothing to one who has no liking for him.
cy: event news(harvest, 1, 1, nobody)
cy: believes emotion(joy, L) & math.abs(L - 0.4) < 0.0001 & emotion(hope, 0)
friend: believes emotion(happy_for(cy), 0)
