behavior day { execute { enemy(E) -> !fight(E). true -> !cut_wood. } }
behavior cut_wood { needs axe & gloves. execute { true -> chop(oak). } }
behavior fight(E) { needs axe. until not enemy(E). execute { true -> strike(E). } }
