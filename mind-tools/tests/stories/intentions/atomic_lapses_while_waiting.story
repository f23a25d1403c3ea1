# An atomic plan holds others up while it acts, but not while it waits for their channels.
mind atomic_lapses_while_waiting.asl
body ../yard.body

event go(gate)
expect start move_to(gate)
goal deal
succeed move_to(gate)
believes arrived
expect start move_to(market)
event ping
believes not pong
succeed move_to(market)
believes dealt & pong
