# A rule that runs out of time has failed, and one that cools down is passed over for a time.
mind timeout_and_cooldown.asl
body ../yard.body

sense +tree(oak)
goal work
expect start chop(oak)
wait 900ms
quiet
wait 100ms
expect cancel chop(oak)
expect start wander
sense -tree(oak); +chatty
expect cancel wander
do say(hello)
expect start wander
wait 2900ms
quiet
wait 100ms
expect cancel wander
expect start say(hello)
