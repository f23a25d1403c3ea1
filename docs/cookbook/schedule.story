mind schedule.asl
body npc.body

do move_to(home)
expect start sleep
sense +hour(8)
expect cancel sleep
do move_to(forge)
expect start work

# An hour that changes nothing interrupts nothing.
sense -hour(8); +hour(9)
quiet

# Called away in the morning, he comes back to what is due by then.
event alarm(gate)
expect cancel work
expect start move_to(gate)
sense -hour(9); +hour(12)
succeed move_to(gate)
do move_to(inn)
expect start sit(inn)

sense -hour(12); +hour(18)
expect cancel sit(inn)
expect start move_to(home)
