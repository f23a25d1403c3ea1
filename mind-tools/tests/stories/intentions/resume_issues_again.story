# Under `resume` a preempted action is issued again, in subgoals too.
mind resume_issues_again.asl
body ../yard.body

goal walk
expect start move_to(gate)
event barked_at(rex)
expect cancel move_to(gate)
do run_from(rex)
do move_to(gate)
do say(there)
