# After a failure another object is tried, and that one again if there is no other.
mind a_seat_out_of_reach_goes_last.asl
body npc.body

sense +is_a(s1, seat); +is_a(s2, seat)
goal dine
expect start move_to(s1)
fail move_to(s1) no_path
expect outcome dine failure(_)
goal dine
do move_to(s2)
sense +claimed(s2)
goal dine
do move_to(s1)
