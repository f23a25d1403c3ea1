# Prices, his purse and the weather change on the way. The way still goes through, so no action is cancelled or repeated.
mind news_causes_no_replanning.asl
body npc.body

sense +coins(10); +price(herbs, 4); +price(wine, 8); +lends(ann, herbs)
goal dinner
expect print "off I go"
expect start move_to(ann)
sense +rain
sense -price(wine, 8); +price(wine, 9)
sense -coins(10); +coins(9)
sense -price(herbs, 4); +price(herbs, 5)
wait 10s
quiet
succeed move_to(ann)
do borrow(herbs)
expect start move_to(shop)

# What only a finished step needed may go.
sense -lends(ann, herbs)
quiet
succeed move_to(shop)
do buy(wine) with -coins(9); +coins(0)
do work(stove)
expect outcome dinner success
