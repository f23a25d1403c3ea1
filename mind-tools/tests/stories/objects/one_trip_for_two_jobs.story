# What a waiting behavior needs is fetched too if it is in sight, and is handed over for it to put back.
mind one_trip_for_two_jobs.asl
body ../yard.body

sense +is_a(c1, can); +place(c1, shed); +is_a(s1, shears); +place(s1, shed)
goal trim; water
do move_to(c1)
do pick_up(c1) with +carrying(c1); -place(c1, shed)
do move_to(s1)
do pick_up(s1) with +carrying(s1); -place(s1, shed)
do wield(c1) with +in_hand(c1)
do water(roses)
do stow(c1) with -in_hand(c1)
do move_to(shed)
do put_down(c1) with -carrying(c1)
do wield(s1) with +in_hand(s1)
do trim(box)
do stow(s1) with -in_hand(s1)
do move_to(shed)
do put_down(s1) with -carrying(s1)
