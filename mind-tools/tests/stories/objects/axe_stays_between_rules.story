# Between the rules of one behavior too, what runs next keeps what it needs in hand.
mind axe_stays_between_rules.asl
body ../yard.body

sense +is_a(a1, axe); +carrying(a1); +in_hand(a1); +is_a(g1, gloves); +carrying(g1); +in_hand(g1)
goal day
expect start chop(oak)
sense +enemy(orc)
expect cancel chop(oak)
do stow(g1) with -in_hand(g1)
expect start strike(orc)
sense -enemy(orc)
expect cancel strike(orc)
do wield(g1) with +in_hand(g1)
expect start chop(oak)
