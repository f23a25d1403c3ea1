behavior eat { needs fork & knife. execute { true -> work(meal). } }
behavior carve { needs knife. execute { true -> work(wood). } }
behavior poke { needs fork. execute { true -> work(fire). } }
