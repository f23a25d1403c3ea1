# He leaves in mid-walk, and comes back a minute later to other weather.
mind a_courier_is_parked.asl
body npc.body

goal deliver
do move_to(mill)
expect start move_to(inn)
park
wait 60s
sense +rain
quiet
unpark
expect start move_to(inn)
do say(brr)
believes weary
succeed move_to(inn)
expect start give(sack)
