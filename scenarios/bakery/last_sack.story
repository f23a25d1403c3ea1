# Bea sets out for the market's last sack. Rolf is there first, so she turns to the field.
mind baker.asl
body baker.body

sense +coins(3); +for_sale(sack1)
goal batch(loaf, cake)
expect start move_to(market)
sense -for_sale(sack1)
expect cancel move_to(market)
do say("Rolf! That was the last.")
do move_to(field) with +at(field)
do reap(field) with +has(grain)
expect start move_to(mill)
