# A `single` plan that another intention is running is passed over as a subgoal.
mind single_as_a_subgoal.asl
body ../yard.body

event barked_at(rex)
expect start run_from(rex)
event barked_at(max)
believes safe_from(max) & not safe_from(rex)
succeed run_from(rex)
