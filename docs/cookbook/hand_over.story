mind hand_over.asl
body npc.body
agent cook
agent maid

# It waits until her hands are free.
cook: sense +carrying(stew)
maid: sense +carrying(mug)
cook: goal hand_over(stew, maid)
quiet
maid: sense -carrying(mug)
cook: expect start move_to(maid)
quiet

# Both reach out in one frame, and neither leaves before the other has finished.
cook: succeed move_to(maid)
cook: expect start give(stew, maid)
maid: expect start take(stew, cook)
maid: succeed take(stew, cook) with +carrying(stew)
quiet
cook: succeed give(stew, maid) with -carrying(stew)
maid: do say("Thanks.")
cook: expect outcome hand_over(stew, maid) success

# If one side fails, the other stops.
maid: goal hand_over(stew, cook)
maid: do move_to(cook)
maid: expect start give(stew, cook)
cook: expect start take(stew, maid)
cook: fail take(stew, maid) fumbled
maid: expect cancel give(stew, cook)
maid: expect outcome hand_over(stew, cook) failure(partner_left)
