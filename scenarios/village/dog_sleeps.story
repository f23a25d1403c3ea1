# A dog runs up to a person and wags, and goes to its kennel at dusk.
mind dog.asl
body dog.body

expect start move_to(kennel)
sense +daylight
expect cancel move_to(kennel)
expect start wander
sense +smell(mia, person)
expect cancel wander
do run_to(mia)
expect start wag
expect start wander
sense -daylight
expect cancel wander
do move_to(kennel)
expect start sleep
