# An agent that gives another a goal, or a name outside that does, is told how it ended.
mind messages.asl
body ../yard.body
agent ann
agent bob

ann: goal call
bob: do move_to(gate)
bob: do say(here(ann))
ann: expect send player tell heard(bob, come(gate), success)
bob: message player achieve come(well)
bob: expect start move_to(well)
bob: fail move_to(well) dry
bob: expect send player signal goal_ended(come(well), failure(dry))
