# A story tests a mind without a world: it plays the body, and says what the mind must do.
mind gardener.asl

action move_to/1 fixed legs
action wander/0 open legs
action pick_up/1 fixed hands
action put_down/1 fixed hands
action wield/1 fixed hands
action stow/1 fixed hands
action say/1 atomic mouth
action water/1 fixed legs hands
action drink/1 fixed legs mouth

# She sees a can and a dry rose. `do` expects an action and lets it succeed; `with` is what that changes.
sense +is_a(can1, can); +place(can1, shed); +dry(rose1)
do move_to(can1)
do pick_up(can1) with +carrying(can1); -place(can1, shed)
do wield(can1) with +in_hand(can1)
do move_to(rose1)
expect start water(rose1)

# Long work makes her thirsty. She puts the can away and goes for a drink.
wait 5s
believes thirsty
expect cancel water(rose1)
do say("Back in a moment.")
do stow(can1) with -in_hand(can1)
do move_to(well)
do drink(well)

# Then she finishes the job, and takes the can back.
do wield(can1) with +in_hand(can1)
do move_to(rose1)
do water(rose1) with -dry(rose1)
do say("All watered!")
do stow(can1) with -in_hand(can1)
do move_to(shed)
do put_down(can1) with -carrying(can1); +place(can1, shed)
