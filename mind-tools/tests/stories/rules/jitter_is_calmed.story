# A level that jitters round a threshold with `until` causes one switch.
mind jitter_is_calmed.asl
body ../yard.body

goal day
expect start wander
event strain(0.15)
expect cancel wander
expect start whistle
event strain(-0.1)
event strain(0.1)
event strain(-0.2)
event strain(0.2)
quiet
event strain(-0.4)
expect cancel whistle
expect start wander
