# A displaced instance that reached a behavior is switched out, and one whose condition lapses is dropped.
mind displaced_behavior_is_parked.asl
body ../yard.body

sense +work
goal day
do say(start)
expect start chop(oak)
sense +enemy(orc)
expect cancel chop(oak)
do say(to_arms)
expect start strike(orc)
believes phase(cut_wood, switched) & phase(fight(orc), execute) & phase(day, execute)
sense -enemy(orc)
expect cancel strike(orc)
do say(bye(orc))
expect start chop(oak)
sense +enemy(imp)
expect cancel chop(oak)
do say(to_arms)
expect start strike(imp)
sense -work
quiet
sense -enemy(imp)
expect cancel strike(imp)
do say(oh_well)
expect start wander
