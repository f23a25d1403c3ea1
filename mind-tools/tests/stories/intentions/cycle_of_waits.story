# Two intentions wait for each other's channels, and the younger fails.
mind cycle_of_waits.asl
body ../yard.body

goal elder
expect start wag
goal younger
expect start whistle
sense +go
believes lost(deadlock)
expect cancel whistle
expect start whistle
