# The mill breaks with two wares to go, so it is worth mending. The grain is not reaped twice.
mind baker.asl
body baker.body

sense +spot(field, 26, 11); +spot(mill, 32, 8); +spot(quern, 4, 9); +spot(table, 9, 8); +spot(oven, 5, 5)
sense +spot(woodpile, 19, 4); +spot(trestle, 24, 6); +spot(well, 20, 9); +spot(hen, 10, 19); +spot(cow, 5, 19)
goal batch(loaf, cake)
do move_to(field) with +at(field)
do reap(field) with +has(grain)
expect start move_to(mill)
sense -at(field); +broken(mill)
expect cancel move_to(mill)
do say("There goes the mill!")
do move_to(woodpile) with +at(woodpile)
do split(woodpile) with +has(log)
do move_to(trestle) with -at(woodpile); +at(trestle)
do saw(trestle) with -has(log); +has(plank)
do move_to(mill) with -at(trestle); +at(mill)
do mend(mill) with -has(plank); -broken(mill)
expect start grind(mill)
