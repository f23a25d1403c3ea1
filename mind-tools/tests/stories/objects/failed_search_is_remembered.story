# A failed search makes its class unavailable for a time, so that the next try fails at once.
mind failed_search_is_remembered.asl
body ../yard.body

goal dine
expect start wander
wait 1s
expect cancel wander
expect outcome dine failure(unavailable(spoon))
believes unavailable(spoon) & sulking
goal dine
quiet
expect outcome dine failure(unavailable(spoon))
wait 30s
goal dine
expect start wander
