# Two behaviors wait for each other's claims, and the younger one's subgoal fails.
mind cycle_of_claims.asl
body ../yard.body

goal walker
goal honer
sense +go
expect outcome honer success
expect start chop(oak)
