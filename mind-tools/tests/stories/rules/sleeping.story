# An instance that took no time sleeps until what it reads changes, which is no failure.
mind sleeping.asl
body ../yard.body

sense +mood(calm); +friend
goal muse
believes count(4)
do say(hi)
wait 2s
believes count(4) & phase(muse, execute)
sense +mood(glad)
believes count(5)
