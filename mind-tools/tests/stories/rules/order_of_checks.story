# `until` goes before `while` and rules, innermost first.
mind order_of_checks.asl
body ../yard.body

sense +day
goal outer
expect start wander
sense +done; -day
expect cancel wander
do say(inner_won)
do say(outer)
expect outcome outer success
sense -done; +day
goal outer
expect start wander
sense -day
expect cancel wander
do say(inner_lost)
do say(outer)
expect outcome outer failure(maintenance)
