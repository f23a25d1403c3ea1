# Two who need an axe set out for different ones, and a third searches until one is back.
mind one_axe_each.asl
body npc.body
agent ann
agent bob
agent cid

all: sense +is_a(axe1, axe); +is_a(axe2, axe)
ann: goal chop
ann: expect start move_to(axe1)
bob: goal chop
bob: expect start move_to(axe2)
cid: goal chop
cid: expect start wander
bob: succeed move_to(axe2)
bob: do pick_up(axe2) with +carrying(axe2)
bob: do wield(axe2) with +in_hand(axe2)
bob: expect start work(tree)
quiet
ann: drop chop
ann: expect cancel move_to(axe1)
cid: expect cancel wander
cid: expect start move_to(axe1)
