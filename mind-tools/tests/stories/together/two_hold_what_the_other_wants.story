# A deadlock of claims is broken by failing the holder who came last.
mind two_hold_what_the_other_wants.asl
body npc.body
agent ann
agent bob

ann: goal hold(fork, knife)
bob: goal hold(knife, fork)
ann: sense +go
bob: sense +go
bob: expect outcome hold(knife, fork) failure(deadlock)
ann: expect start play(knife)
bob: expect warning "a deadlock was broken"
