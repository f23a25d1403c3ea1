behavior dine { needs spoon[1s]. execute { true -> eat(soup). } terminate failure { +sulking } }
