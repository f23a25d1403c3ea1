# An emergency fires once for each event or binding, one after another, in terminate too.
mind emergencies.asl
body ../yard.body

goal outer
do move_to(oak)
expect start chop(oak)
event incoming(a)
expect cancel chop(oak)
expect start dodge(a)
event incoming(b)
quiet
succeed dodge(a)
do dodge(b)
expect start move_to(oak)
sense +fire(barn)
expect cancel move_to(oak)
do run_from(barn)
expect start move_to(oak)
sense +fire(shed)
expect cancel move_to(oak)
do run_from(shed) with -fire(barn)
expect start move_to(oak)
drop outer
expect cancel move_to(oak)
expect start trim(box)
sense +fire(barn)
expect cancel trim(box)
do run_from(barn)
do trim(box)
expect outcome outer dropped
