# A hungry dog wanders until it smells food, walks to it, and gets over finding it gone.
mind dog.asl
body dog.body

expect start wander
sense +smell(bowl, food)
expect cancel wander
answer scent(_, _) with scent(bowl, 5); scent(far_bowl, 6)
expect start move_to(bowl)
fail move_to(bowl) gone with -smell(bowl, food)
wait 1s
expect start wander
