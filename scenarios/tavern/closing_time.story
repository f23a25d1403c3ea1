# At midnight Otto rings the bell. He still pours what has been ordered, and then goes to bed.
mind innkeeper.asl
body innkeeper.body

expect start move_to(at(11, 4))
sense +open; +hour(23)
expect cancel move_to(at(11, 4))
do move_to(bar)
expect start wipe(bar)
sense -hour(23); +hour(0)
expect cancel wipe(bar)
do move_to(bell)
do say("Time, please!")
do ring(bell) with -open
expect start move_to(at(11, 4))
message wren achieve make(ale)
expect cancel move_to(at(11, 4))
do move_to(barrel)
do pour(barrel) with +is_a(ale1, ale); +place(ale1, at(9, 4))
do take(ale1) with +carrying(ale1); -place(ale1, at(9, 4))
do move_to(bar)
do let_go(ale1) with -carrying(ale1)
do say("One ale!")
do move_to(at(11, 4))
expect start sleep
