# The mill breaks with only one ware to go, so she pounds the grain by hand.
mind baker.asl
body baker.body

sense +spot(field, 26, 11); +spot(mill, 32, 8); +spot(quern, 4, 9); +spot(table, 9, 8); +spot(oven, 5, 5)
sense +spot(woodpile, 19, 4); +spot(trestle, 24, 6); +spot(well, 20, 9); +spot(hen, 10, 19); +spot(cow, 5, 19)
sense +has(loaf)
goal batch(loaf, cake)
do move_to(field) with +at(field)
do reap(field) with +has(grain)
expect start move_to(mill)
sense -at(field); +broken(mill)
expect cancel move_to(mill)
do say("There goes the mill!")
do move_to(quern) with +at(quern)
do pound(quern) with -has(grain); +has(flour)
expect start move_to(hen)
