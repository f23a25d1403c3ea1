behavior chop { needs axe. until done. execute { true -> work(tree). } }
