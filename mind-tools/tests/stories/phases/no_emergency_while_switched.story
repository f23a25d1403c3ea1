# A behavior that is switched out meets no emergency, then or later.
mind no_emergency_while_switched.asl
body ../yard.body

goal cut
expect start chop(oak)
event called(gate)
expect cancel chop(oak)
expect start move_to(gate)
event incoming(axe)
succeed move_to(gate)
expect start chop(oak)
