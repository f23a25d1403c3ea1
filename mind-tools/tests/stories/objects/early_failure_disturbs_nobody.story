# A behavior that cannot get its objects switches nobody out.
mind early_failure_disturbs_nobody.asl
body ../yard.body

sense +unavailable(spoon)
goal cut
expect start chop(oak)
goal dine
expect outcome dine failure(unavailable(spoon))
