# There are coins for two sacks, but there is only one. The second flour is ground.
mind baker.asl
body baker.body

sense +coins(6); +for_sale(sack1); +has(water); +hot(oven)
goal batch(loaf, cake)
do move_to(market) with +at(market)
do buy(sack1) with -for_sale(sack1); -coins(6); +coins(3); +has(flour)
do move_to(table) with -at(market); +at(table)
do knead(table) with -has(flour); -has(water); +has(dough)
do move_to(oven) with -at(table); +at(oven)
do bake_loaf(oven) with -has(dough); -hot(oven); +has(loaf)
expect start move_to(field)
