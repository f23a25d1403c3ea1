mine(m2).
behavior tea { needs seen(kettle) & mug(M : mine(M)) & offering(food). execute { using(food, F) & using(kettle, K) -> eat(pair(F, K)). } }
