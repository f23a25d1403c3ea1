behavior dine { needs fork & knife | spoon. execute { using(spoon, S) -> eat(S). } }
