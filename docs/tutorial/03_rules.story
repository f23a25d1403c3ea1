mind 03_rules.asl
body gardener.body

expect start wander
sense +dry(roses, 2); +dry(beans, 7)
expect cancel wander
do move_to(beans)
do water(beans) with -dry(beans, 7)
expect start move_to(roses)
sense +evening
expect cancel move_to(roses)
