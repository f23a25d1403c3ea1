mind 02_senses_and_failure.asl
body gardener.body

sense +dry(roses)
expect start move_to(roses)
sense +dry(beans)
fail move_to(roses) blocked
do move_to(beans)
do say(blocked)
do water(beans)
