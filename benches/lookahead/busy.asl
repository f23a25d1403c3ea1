// Spends every frame's budget on ordinary steps: a goal, a context and a change of belief.

count(0).

!work.

+!work : count(N) <- -+count(N + 1); !work.
