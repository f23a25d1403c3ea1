# The same plans, another personality: this dog barks at a newcomer, and barks back.
mind dog.asl
body dog.body
personality aggression.start 0.6; fear.frightened 0.85

expect start wander
sense +smell(pip, dog)
expect cancel wander
do bark(pip)
event barked_at(pip)
expect start bark(pip)
believes aggressive & not frightened
