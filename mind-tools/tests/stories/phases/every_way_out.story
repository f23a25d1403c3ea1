# terminate, finish and cleanup run on every way out, and the first block whose context holds is used.
mind every_way_out.asl
body ../yard.body

goal job(a)
do say(begin(a))
expect start wander
sense +won; +tidy
expect cancel wander
do say(joy) with -won
do say(finish)
do say(cleanup)
expect outcome job(a) success
goal job(b)
do say(tidy(b))
expect start wander
wait 2s
expect cancel wander
do say(sigh)
do say(finish)
do say(cleanup)
expect outcome job(b) failure(timeout)
goal job(c)
expect start say(tidy(c))
fail say(tidy(c)) hoarse
do say(sigh)
do say(finish)
do say(cleanup)
expect outcome job(c) failure(hoarse)
goal job(d)
do say(tidy(d))
expect start wander
drop job(_)
expect cancel wander
do say(sigh)
do say(finish)
do say(cleanup)
expect outcome job(d) dropped
