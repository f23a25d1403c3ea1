# The player's mark comes before the thief's own plans. He hides where it has led him, and then goes on by himself.
mind thief.asl
body thief.body

sense +jewel(jewel1)
expect start sneak_to(jewel1)
sense +mark(mark1)
expect cancel sneak_to(jewel1)
do follow(mark1) with -mark(mark1)
answer cover(_, _) with cover(ivy, 1)
expect start hide(ivy)
wait 7s
expect cancel hide(ivy)
expect start sneak_to(jewel1)
