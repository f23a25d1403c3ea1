# In a crowd, a dog wags once for all its neighbours, and until the last has gone.
mind dog.asl
body dog.body

expect start wander
sense +smell(dog1, dog)
expect start wag
sense +smell(dog2, dog)
sense -smell(dog1, dog)
quiet
sense -smell(dog2, dog)
expect cancel wag
