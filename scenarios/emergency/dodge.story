# A thrown axe is dodged with the tool still in hand. An errand is whistled through.
mind lumberjack.asl
body lumberjack.body

sense +daylight; +logs(0); +is_a(axe1, axe); +carrying(axe1); +tree(oak, 3)
goal cut_wood(5)
do wield(axe1) with +in_hand(axe1)
do move_to(oak)
expect start chop(oak)
event incoming(hatchet1)
expect cancel chop(oak)
do dodge(hatchet1)
expect start move_to(oak)
goal drink
expect cancel move_to(oak)
do stow(axe1) with -in_hand(axe1)
expect start move_to(well)
expect start whistle
