behavior cut { needs axe. execute { true -> chop(oak). } }
+!search(Class) : methodical <- move_to(shed_for(Class)).
+!wield(_).
