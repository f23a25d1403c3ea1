# The shears come along with the seeds, and the second job begins with no walk to the shed.
mind gardener.asl
body gardener.body

sense +bare(bed1); +shaggy(shrub1); +is_a(seeds1, seeds); +place(seeds1, shed); +is_a(shears1, shears); +place(shears1, shed)
goal sow_beds
expect start move_to(seeds1)
goal trim_shrubs
succeed move_to(seeds1)
do pick_up(seeds1) with +carrying(seeds1); -place(seeds1, shed)
do move_to(shears1)
do pick_up(shears1) with +carrying(shears1); -place(shears1, shed)
do wield(seeds1) with +in_hand(seeds1)
do move_to(bed1)
do sow(bed1) with -bare(bed1); -in_hand(seeds1); -carrying(seeds1); -is_a(seeds1, seeds)
do wield(shears1) with +in_hand(shears1)
expect start move_to(shrub1)
