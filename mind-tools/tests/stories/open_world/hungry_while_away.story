# She grows hungry while parked, so it is the new body that must say which bread is nearer.
mind hungry_while_away.asl
action move_to/1 fixed legs
action wander/0 open legs
action eat/0 fixed mouth
action pick_up/1 atomic hands
action put_down/1 atomic hands
action wield/1 atomic hands
action stow/1 atomic hands
percept distance/2

sense +is_a(far, bread); +is_a(near, bread)
park
wait 60s
unpark
answer distance(far, _) with distance(far, 30)
answer distance(near, _) with distance(near, 2)
expect start move_to(near)
