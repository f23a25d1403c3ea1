# Without a spoon no set can be had, so the diner fetches nothing until one is free.
mind diner.asl
body diner.body

sense +is_a(fork1, fork); +place(fork1, cupboard); +unavailable(spoon)
goal supper
do say("No spoon, no soup.")
wait 5s
quiet
sense -unavailable(spoon)
expect start move_to(fork1)
