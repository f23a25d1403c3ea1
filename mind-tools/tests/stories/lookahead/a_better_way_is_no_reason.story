# Two shops take turns to be the nearer. He keeps the way that he has, until it no longer goes through.
mind a_better_way_is_no_reason.asl
body npc.body

sense +sells(east, herbs); +far(east, 11); +sells(west, herbs); +far(west, 10); +sells(town, herbs); +far(town, 50)
goal dinner
expect start move_to(west)
sense -far(east, 11); +far(east, 9)
sense -far(west, 10); +far(west, 12)
quiet
succeed move_to(west)
do buy(herbs)
do work(stove)
expect outcome dinner success

# The next dinner is thought through afresh.
goal dinner
expect start move_to(east)
