mind 01_one_goal.asl
body gardener.body

expect start move_to(roses)
succeed move_to(roses)
do water(roses)
