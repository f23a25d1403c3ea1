# A program's own plans go before the library's, which remain for the cases that they leave.
mind library_is_overridden.asl
body ../yard.body

sense +methodical
goal cut
do move_to(shed_for(axe)) with -methodical
expect start wander
sense +is_a(a1, axe); +carrying(a1)
expect cancel wander
expect start chop(oak)
