@shift[maintain(day)] +!shift <- !cut.
-!shift <- say(night).
+!stock <: enough <- !cut.
behavior cut { execute { true -> chop(oak). } terminate dropped { say(dropped) } }
