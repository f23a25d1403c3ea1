# A maintenance condition fails its goal once it is false, and at once if it is false from the start.
mind maintenance_fails_the_goal.asl
body ../yard.body

goal greet
expect start wag
sense +angry
expect cancel wag
do say(maintenance)
expect outcome greet success
goal greet
do say(maintenance)
