# One program and one job. Mia goes her round for a can, Kit wanders, and then both water alike.
mind villager.asl
body villager.body
agent mia
belief tends(rose); methodical([well, barn])
agent kit
belief tends(bean)

all: sense +daylight; +dry(rose1, rose); +dry(bean1, bean)
mia: do move_to(well)
mia: do look_around
mia: expect start move_to(barn)
kit: expect start wander
mia: sense +is_a(can1, can); +carrying(can1); +in_hand(can1)
mia: expect cancel move_to(barn)
mia: do move_to(rose1)
mia: expect start water(rose1)
kit: sense +is_a(can2, can); +carrying(can2); +in_hand(can2)
kit: expect cancel wander
kit: do move_to(bean1)
kit: expect start water(bean1)
