# A better binding waits for the running instance, which does not restart when an unused one changes.
mind keeps_its_instance.asl
body ../yard.body

sense +tree(oak, 9); +tree(elm, 2)
goal work
expect start chop(oak)
sense +tree(fir, 20); -tree(oak, 9); +tree(oak, 8)
quiet
succeed chop(oak) with -tree(oak, 8)
expect start chop(fir)
