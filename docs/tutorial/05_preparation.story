mind 05_preparation.asl
body gardener.body

sense +is_a(c1, can); +is_a(s1, shears); +dry(roses)
goal garden
do move_to(c1)
do pick_up(c1) with +carrying(c1)
do move_to(s1)
do pick_up(s1) with +carrying(s1)    # nothing is overgrown yet
do wield(c1) with +in_hand(c1)
do water(roses) with +overgrown(box)
do wield(s1) with +in_hand(s1)
do trim(box) with -overgrown(box)
do stow(s1) with -in_hand(s1)
expect start water(roses)
