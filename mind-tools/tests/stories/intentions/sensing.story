# `.sense` unifies with the first answer that fits or fails, and with a list gives all.
mind sensing.asl
body ../yard.body

goal look
answer near(_, food) with near(rex, dog); near(bowl, food); near(bone, food)
do move_to(bowl)
goal look
answer near(_, food)
do say(not_sensed)
goal count
answer near(_, _) with near(a, dog); near(b, food)
do say(2)
