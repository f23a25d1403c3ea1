# A program's mistake ends its intention, and the others go on.
mind a_fault_ends_one_intention.asl
body ../yard.body

sense +friend(fido)
expect start wag
goal sum(apple)
expect outcome sum(_) failure(wrong_arguments)
goal sum(1)
do say(2)
believes doing(wag)
