mind 04_needs.asl
body gardener.body

expect start wander                  # she searches
sense +is_a(c1, can); +place(c1, shed); +dry(roses)
expect cancel wander
do move_to(c1)
do pick_up(c1) with +carrying(c1)
do wield(c1) with +in_hand(c1)
do water(roses) with +evening
do stow(c1) with -in_hand(c1)
do move_to(shed)
do put_down(c1) with -carrying(c1)
