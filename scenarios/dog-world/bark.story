# A calm dog wags at a newcomer and ignores its barks, until they add up to a fright.
mind dog.asl
body dog.body

expect start wander
sense +smell(rex, dog)
expect start wag
event barked_at(rex)
event barked_at(rex)
quiet
event barked_at(rex)
believes frightened
expect cancel wag
expect cancel wander
expect start run_from(rex)
