# A stack runs on to its next action before its conditions are checked, and that action then never starts.
mind runs_on_before_conditions.asl
body ../yard.body

sense +food(bowl)
do eat(bowl) with -food(bowl)
believes not hungry
