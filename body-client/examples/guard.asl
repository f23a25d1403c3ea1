// The mind of the walker in corridor.rs.

+!reach_door <- walk_to(10); ?at_door; .print("I am at the door.").
