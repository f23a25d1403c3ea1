# The broom is fetched once for two yards, and goes back after the second.
mind gardener.asl
action move_to/1 fixed legs
action water/1 fixed legs hands
action sweep/1 fixed legs hands
action trim/1 fixed legs hands
action weed/1 fixed legs hands
action pick_up/1 atomic hands
action put_down/1 atomic hands
action wield/1 atomic hands
action stow/1 atomic hands

sense +is_a(broom1, broom); +place(broom1, shed)
goal sweep(porch); sweep(court)
do move_to(broom1)
do pick_up(broom1) with +carrying(broom1)
do wield(broom1) with +in_hand(broom1)
do move_to(porch)
do sweep(porch)
do move_to(court)
do sweep(court)
do stow(broom1) with -in_hand(broom1)
do move_to(shed)
do put_down(broom1) with -carrying(broom1)
quiet
