# Dusk comes before the logs are cut, and the behavior ends in anger.
mind lumberjack.asl
body lumberjack.body

sense +daylight; +logs(0); +is_a(axe1, axe); +carrying(axe1); +in_hand(axe1); +tree(oak, 3)
goal cut_wood(5)
expect start move_to(oak)
sense -daylight
expect cancel move_to(oak)
do rage
believes angry & not happy
expect start stow(axe1)
